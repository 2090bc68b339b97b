import type { Rule, Step } from '../../../src/main/scripted/scenario.ts'
import type { RunSettings } from '../../../src/shared/settings.ts'
import { planSchema } from '../../../src/shared/plan/schema.ts'
import { builtAgents } from '../../support/built.ts'
import { createRepository, isolatedGit, temporaryFolder } from '../../support/repository.ts'
import type { Change } from './change.ts'

const built = new URL('../../../dist/main/app/open-app.js', import.meta.url)
const { openApp }: typeof import('../../../src/main/app/open-app.ts') = await import(built.href)

/** An author who makes the change and never mends it, and a reviewer who approves of everything. */
function rulesFor({ files, says = 'Done.' }: Change, task: string): Rule[] {
  const entries = Object.entries(files)
  const steps = entries.map(([path, content]): Step =>
    content === null ? { delete: path } : { write: path, content },
  )
  const places = entries.map(([path]) => ({ path, line: 1 }))
  const answer = {
    criteria: [{ number: 1, verdict: 'met', note: 'Approved.', places }],
    changedTests: entries.map(([path]) => ({ path, justified: true, note: 'Called for.' })),
    defects: [],
  }
  return [
    { match: { task, heading: '# Review' }, turns: [{ end: { answer } }] },
    { match: { task }, turns: [{ steps, end: { done: says } }, {}] },
  ]
}

const closing: Rule = {
  match: { heading: '# Closing report' },
  turns: [{ end: { answer: { requirements: [] } } }],
}

export type Played = Awaited<ReturnType<Awaited<ReturnType<typeof openStage>>['play']>>

/** The built app on a repository of its own, so that no level profits from another's passes. */
export async function openStage(
  base: Record<string, string>,
  changes: Change[],
  verify: RunSettings['verify'],
  path: string,
) {
  const repo = createRepository(base)
  const script = temporaryFolder()
  const rules = [closing, ...changes.flatMap((change, at) => rulesFor(change, `t${at}`))]
  const env = {
    PATH: path,
    HOME: script,
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1',
    ...isolatedGit,
    ...builtAgents({ rules }, script),
  }
  const app = await openApp({ home: temporaryFolder(), env, surface: 'command line' })
  // Runs that share the machine must not wait for each other's turn.
  await app.call('settings.update', { patch: { maxAgents: 64, maxChecks: 64 } })

  /** Timed from the approval of the plan, when the base has passed, until the run has settled. */
  async function play(change: Change) {
    const id = `t${changes.indexOf(change)}`
    const writes = change.writes ?? Object.keys(change.files)
    const plan = planSchema.parse({ title: id, tasks: [{ id, title: change.name, writes }] })
    const { runId } = await app.call('run.start', {
      repo: repo.root,
      spec: change.name,
      brought: { plan, assumptions: [] },
      settings: { verify, permissions: 'edit', repairBudget: 1 },
      consent: true,
    })
    const { reviewId, baseline } = await app.follow(runId)
    if (baseline.state !== 'passed') throw new Error(`The base's checks are ${baseline.state}.`)
    const startedAt = Date.now()
    await app.call('run.review', { runId, reviewId: reviewId ?? '', answer: { action: 'approve' } })
    const [task] = (await app.follow(runId)).tasks
    const ms = Date.now() - startedAt
    const { calls, checks } = await app.call('task.get', { runId, taskId: id })
    if (!task) throw new Error('The run has no task.')
    return { task, ms, calls: calls.length, commands: checks.length }
  }
  return { play, close: () => app.close({ agents: 'stop' }) }
}
