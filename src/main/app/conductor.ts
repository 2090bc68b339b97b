import { splitAgent } from '../../shared/settings.ts'
import { join } from 'node:path'
import { withoutReplacedAnswers } from '../../shared/plan/answers.ts'
import { constraintSchema } from '../../shared/plan/constraints.ts'
import { isBetter, shouldRefine } from '../../shared/plan/refinement.ts'
import { planSchema } from '../../shared/plan/schema.ts'
import { scorePlan } from '../../shared/plan/score.ts'
import { describeStray, followTasks, strayConstraints } from '../../shared/plan/task-constraints.ts'
import { validatePlan } from '../../shared/plan/validate.ts'
import { loadLessons } from '../prompts/lessons.ts'
import { createConductorMachine } from '../conductor/machine.ts'
import type { GenerateRequest, PlanResult, PortCall } from '../conductor/ports.ts'
import type { ConductorSeed, ConductorState } from '../conductor/state.ts'
import type { Machine } from '../engine/machine.ts'
import { type Declined, needsHuman, wait, type Waiting } from '../engine/outcome.ts'
import { askReadOnly } from '../turns/read-only.ts'
import { conductorState, type Downbeat } from '../planning/conductor-state.ts'
import { plannerOwner } from '../runs/drive/planner.ts'
import { plannerIsHalted } from '../runs/drive/steer-conductor.ts'
import type { Tools } from '../store/tools.ts'
import { runsBefore } from '../runs/queue/waiting.ts'
import { dispatchPorts } from '../runs/waves.ts'
import { releaseWorktree } from '../workspace/worktrees.ts'
import {
  type Ask,
  convertPlan,
  generatePlan,
  type PlannerResult,
  refinePlan,
} from '../planning/planner.ts'
import type { PlanRequest } from '../planning/prompts.ts'
import { describeAllowed } from '../tasks/agent/allowed.ts'
import { tasksOf } from '../tasks/rows.ts'
import { hasFailed, hasLanded, whyOf } from '../tasks/state.ts'

export type ConductorMachine = Machine<ConductorState<Downbeat>, ConductorSeed<Downbeat>>

type Stop = Waiting | Declined

/** The conductor graph, with the planner on one side of it and the fleet on the other. */
export const conductorMachine = (
  tools: Tools<'store' | 'engine' | 'home' | 'env'>,
): ConductorMachine =>
  createConductorMachine<Downbeat>({
    planSchema,
    constraintSchema,
    ports: {
      async generatePlan(request, call) {
        const asked = planRequest(tools, call.runId, request)
        const { document } = tools.store.runs.require(call.runId)
        if (!document || call.state.versions.length > 0)
          return consultPlanner(tools, call, 'Plan', (ask) => generatePlan(asked, ask))
        const result = await consultPlanner(tools, call, 'Conversion', (ask) =>
          convertPlan(document.text, asked, ask),
        )
        return 'plan' in result ? { ...result, brought: true } : result
      },
      refinePlan: (request, call) =>
        consultPlanner(tools, call, `Refinement ${request.iteration}`, (ask) => {
          const { versions, current } = call.state
          const discarded = versions.flatMap(
            ({ basedOn, discarded }) => (basedOn === current && discarded) || [],
          )
          const byPerson = request.requestedBy === 'person'
          const { plan, answers } = request
          return refinePlan(
            { ...planRequest(tools, call.runId, request), plan, answers, byPerson, discarded },
            ask,
          )
        }),
      scorePlan: (plan, { agents }) => scorePlan(plan, agents),
      validatePlan: (plan, constraints, { protect, takenIds }) =>
        validatePlan(plan, { constraints, protect, takenIds }).map(({ message }) => message),
      validateApproval: (plan, constraints, { takenIds }) =>
        strayConstraints(constraints, plan, takenIds).map(describeStray),
      carryConstraints: (constraints, { from, to }, { takenIds }) =>
        followTasks(constraints, from, to, takenIds),
      isBetter(candidate, current) {
        const verdict = isBetter(candidate, current)
        return verdict.better || verdict.reason
      },
      shouldRefine: ({ plan, origin }) =>
        shouldRefine(plan, { byPerson: origin === 'brought' || origin === 'edited' }).refine,
      ...dispatchPorts(tools),
    },
  })

function planRequest(
  tools: Tools<'store' | 'engine'>,
  runId: string,
  request: GenerateRequest<Downbeat>,
): PlanRequest {
  const { store } = tools
  const run = store.runs.require(runId)
  const { repo, commands, settings } = run
  const spec = store.index.spec(runId)
  const tasks = tasksOf(store, runId)
  return {
    repoPath: repo.root,
    spec,
    agents: request.agents,
    constraints: withoutReplacedAnswers(request.constraints),
    checks: commands.checks,
    allowed: describeAllowed(run, splitAgent(settings.agent).provider),
    protect: request.protect,
    lessons: loadLessons(join(repo.root, '.downbeat', 'lessons'), spec).text,
    before: workBefore(tools, runId),
    replan:
      request.replan || (run.fork && tasks.length > 0)
        ? {
            landed: tasks.filter(hasLanded).map(({ task, summary }) => ({ ...task, summary })),
            failed: tasks
              .filter(hasFailed)
              .map((row) => ({ ...row.task, reason: whyOf(row) ?? '' })),
            previous: request.replan?.plan ?? undefined,
            note: request.replan?.note ?? undefined,
          }
        : undefined,
  }
}

/** A queued run is planned before the runs that it follows have done their work. */
function workBefore(tools: Tools<'store' | 'engine'>, runId: string): PlanRequest['before'] {
  return runsBefore(tools.store, runId)
    .toReversed()
    .flatMap((id) => tools.store.runs.get(id) ?? [])
    .map(({ id, title }) => {
      const { versions, approved, current } = conductorState(tools, id)
      return { title, tasks: versions[(approved ?? current) - 1]?.plan.tasks ?? [] }
    })
}

async function consultPlanner(
  tools: Tools<'store' | 'home' | 'env'>,
  { runId, key, signal }: PortCall<Downbeat>,
  label: string,
  plan: (ask: Ask<Stop>) => Promise<PlannerResult<Stop>>,
): Promise<PlanResult<Downbeat> | Stop> {
  const { store } = tools
  const owner = plannerOwner(runId)
  const control = { signal, halted: () => plannerIsHalted(store.runs.require(runId)) }
  const result = await plan(async ({ name, prompt, schema }) => {
    const question = { key: `${key}.${name}`, owner, kind: 'plan' as const, prompt, schema }
    const named = name === 'draft' ? label : `${label}, ${name.replace('-', ' ')}`
    const turn = await askReadOnly(
      tools,
      store.runs.require(runId),
      { ...question, label: named },
      control,
    )
    if (turn.kind === 'done') return { answer: turn.result.structured }
    return { stop: turn.kind === 'waiting' ? wait(turn.for) : needsHuman(turn.message) }
  })
  if (result.kind === 'stopped' && result.stop.reason === 'wait') return result.stop

  releaseWorktree(tools, runId, owner)
  if (result.kind !== 'plan')
    return result.kind === 'invalid' ? needsHuman(result.message) : result.stop
  const calls = store.calls.of(runId).filter(({ turn }) => turn.startsWith(`${key}.`))
  return { plan: result.plan, tokensUsed: calls.reduce((sum, { tokens }) => sum + tokens, 0) }
}
