import { AGENT_PATTERN } from '../settings.ts'
import { count } from '../wording.ts'
import { protectedGlobs, type Constraint } from './constraints.ts'
import { findCycles } from './cycles.ts'
import { isOutsideRepository } from './paths.ts'
import { protectionOf } from './protection.ts'
import type { Plan, PlanTask } from './schema.ts'

export const MAX_TASKS = 2000

export interface PlanError {
  kind:
    | 'empty'
    | 'too-large'
    | 'incomplete'
    | 'repeated-id'
    | 'unknown-id'
    | 'cycle'
    | 'outside-repository'
    | 'protected'
    | 'agent'
  message: string
  taskIds: string[]
}

export interface PlanRules {
  constraints?: readonly Constraint[]
  /** The repository's own protected globs. */
  protect?: readonly string[]
  /** Ids of tasks that landed under an earlier plan of the same run. */
  takenIds?: readonly string[]
}

export const tooManyTasks = (tasks: number): string =>
  `The plan has ${count(tasks, 'task')}; the limit is ${count(MAX_TASKS, 'task')}. Split it into several runs.`

/** For where there is room for one reason. */
export function whyInvalid([first, ...others]: readonly PlanError[]): string {
  const more = others.length > 0 ? ` It has ${count(others.length, 'other problem')}.` : ''
  return `The plan cannot run. ${first?.message ?? ''}${more}`
}

/** Everything that stops a normalised plan from running. Empty when it is valid. */
export function validatePlan(plan: Plan, rules: PlanRules = {}): PlanError[] {
  const { tasks } = plan
  if (tasks.length === 0) {
    return [{ kind: 'empty', message: 'The plan has no tasks.', taskIds: [] }]
  }
  if (tasks.length > MAX_TASKS) {
    return [{ kind: 'too-large', message: tooManyTasks(tasks.length), taskIds: [] }]
  }
  return [
    ...repeatedIds(plan, rules.takenIds ?? []),
    ...taskErrors(plan),
    ...findCycles(tasks).map(cycleError),
    ...protectedWrites(tasks, rules),
  ]
}

function repeats(ids: readonly string[]): string[] {
  return [...Map.groupBy(ids, (id) => id)].filter(([, uses]) => uses.length > 1).map(([id]) => id)
}

function* repeatedIds(plan: Plan, takenIds: readonly string[]): Generator<PlanError> {
  const kind = 'repeated-id'
  const ids = plan.tasks.map((task) => task.id)
  for (const id of repeats(ids)) {
    yield { kind, message: `More than one task has the id "${id}".`, taskIds: [id] }
  }
  for (const id of takenIds.filter((taken) => ids.includes(taken))) {
    yield { kind, message: `The id "${id}" belongs to a task that has landed.`, taskIds: [id] }
  }
  for (const id of repeats(plan.requirements.map((requirement) => requirement.id))) {
    yield { kind, message: `More than one requirement has the id "${id}".`, taskIds: [] }
  }
}

function* taskErrors({ tasks, requirements }: Plan): Generator<PlanError> {
  const taskIds = new Set(tasks.map(({ id }) => id))
  const requirementIds = new Set(requirements.map(({ id }) => id))
  for (const [index, task] of tasks.entries()) {
    const error = (kind: PlanError['kind'], fault: string): PlanError => ({
      kind,
      message: `Task ${task.id === '' ? `number ${index + 1}` : `"${task.id}"`} ${fault}`,
      taskIds: [task.id],
    })
    if (task.id === '') yield error('incomplete', 'has no id.')
    if (task.title === '') yield error('incomplete', 'has no title.')
    for (const id of task.dependsOn) {
      if (!taskIds.has(id))
        yield error('unknown-id', `depends on "${id}", which is not in the plan.`)
    }
    // A plan with no list of requirements may still cite those of its spec.
    for (const id of requirementIds.size > 0 ? task.covers : []) {
      if (!requirementIds.has(id))
        yield error('unknown-id', `covers "${id}", which is not a requirement.`)
    }
    for (const entry of [...task.writes, ...task.reads].filter(isOutsideRepository)) {
      yield error(
        'outside-repository',
        `names \`${entry}\`, which is outside the repository's files. Use a path relative to its root.`,
      )
    }
    if (task.agent !== null && !AGENT_PATTERN.test(task.agent)) {
      yield error('agent', `has the agent "${task.agent}". Use claude, codex or provider:model.`)
    }
  }
}

function cycleError(cycle: string[]): PlanError {
  const message =
    cycle.length === 1
      ? `Task "${cycle[0]}" depends on itself, which is a cycle.`
      : `These tasks wait for each other in a cycle: ${[...cycle, cycle[0]].join(' → ')}. Remove one of the dependencies.`
  return { kind: 'cycle', message, taskIds: cycle }
}

function* protectedWrites(
  tasks: readonly PlanTask[],
  { constraints = [], protect = [] }: PlanRules,
): Generator<PlanError> {
  const all = [...protect, ...constraints.flatMap((constraint) => constraint.protect)]
  const protections = [...new Set(all)].map(protectionOf)
  for (const task of tasks) {
    const globs = [...protect, ...protectedGlobs(constraints, task.id)]
    for (const entry of task.writes) {
      const broken = protections.find(({ glob, forbids }) => globs.includes(glob) && forbids(entry))
      if (!broken) continue
      yield {
        kind: 'protected',
        message: `Task "${task.id}" writes \`${entry}\`, but \`${broken.glob}\` is protected.`,
        taskIds: [task.id],
      }
    }
  }
}
