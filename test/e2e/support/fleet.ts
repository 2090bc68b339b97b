import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import type { Rule, Turn } from '../../../src/main/scripted/scenario.ts'
import type { CallInput } from '../../../src/shared/contract.ts'
import { planSchema, type Plan, type PlanTask } from '../../../src/shared/plan/schema.ts'
import type { Sandbox } from './sandbox.ts'
import type { Session } from './session.ts'

type Draft = Partial<Omit<Plan, 'tasks'>> & { title: string; tasks: Partial<PlanTask>[] }
type Start = Omit<CallInput<'run.start'>, 'spec' | 'brought'> & { plan: Draft }

/** Starts a run on a plan, approves it, and shows it in the window. */
export async function startPlan(session: Session, { plan, ...start }: Start) {
  const { runId } = await session.call('run.start', {
    spec: `# ${plan.title}`,
    brought: { plan: planSchema.parse(plan), assumptions: [] },
    consent: true,
    ...start,
  })
  const get = () => session.call('run.get', { runId })
  const until = (status: string) =>
    expect
      .poll(async () => (await get()).status, { timeout: 120_000, intervals: [200] })
      .toBe(status)
  await until('review')
  const { reviewId } = await get()
  await session.call('run.review', { runId, reviewId: reviewId!, answer: { action: 'approve' } })
  await session.page.locator('[data-run]', { hasText: plan.title }).click()
  return { runId, get, until }
}

/** What the scripted agent does on each of its calls for a task. */
export const plays = (task: string, ...turns: Turn[]): Rule => ({ match: { task }, turns })

/** A step that holds an agent until the test calls `open`. */
export function gate(sandbox: Sandbox, name: string) {
  const waitFor = join(sandbox.folder, `${name}.gate`)
  return { step: { waitFor }, open: () => writeFileSync(waitFor, '') }
}
