import { lostCoverage } from './coverage.ts'
import { buildGraph, type PlanGraph } from './graph.ts'
import { SIZE_WEIGHTS, type Plan, type PlanTask } from './schema.ts'

const TASK_FIELDS = [
  'title',
  'description',
  'size',
  'writes',
  'reads',
  'covers',
  'acceptance',
  'agent',
] as const
const PLAN_FIELDS = ['title', 'summary', 'requirements', 'questions', 'decisions'] as const

export interface TaskChange {
  before: PlanTask
  after: PlanTask
  fields: (typeof TASK_FIELDS)[number][]
  /** A smaller size for the same task is one way to flatter the score. */
  shrunk: boolean
}

/** `to` waits for `from`. */
export interface Dependency {
  from: string
  to: string
}

export interface PlanDiff {
  added: PlanTask[]
  /** Waves are counted from 0. */
  removed: { task: PlanTask; wave: number }[]
  moved: { id: string; from: number; to: number }[]
  changed: TaskChange[]
  /** Declared or implied, between tasks that both versions have. */
  dependenciesAdded: Dependency[]
  dependenciesRemoved: Dependency[]
  /** Requirements that were covered and no longer are. */
  coverageLost: Plan['requirements']
  /** What changed outside the tasks. */
  fields: (typeof PLAN_FIELDS)[number][]
}

function differs(a: unknown, b: unknown): boolean {
  if (a === b) return false
  if (!Array.isArray(a) || !Array.isArray(b)) return JSON.stringify(a) !== JSON.stringify(b)
  return a.length !== b.length || a.some((item, at) => differs(item, b[at]))
}

/** Tasks are matched by id. */
export function comparePlans(before: Plan, after: Plan): PlanDiff {
  const old = buildGraph(before)
  const next = buildGraph(after)
  const pairs = [...next.nodes.values()].flatMap((now) => {
    const was = old.nodes.get(now.id)
    return was ? [{ was, now }] : []
  })
  return {
    added: after.tasks.filter(({ id }) => !old.nodes.has(id)),
    removed: [...old.nodes.values()]
      .filter(({ id }) => !next.nodes.has(id))
      .map(({ task, wave }) => ({ task, wave })),
    moved: pairs
      .filter(({ was, now }) => was.wave !== now.wave)
      .map(({ was, now }) => ({ id: now.id, from: was.wave, to: now.wave })),
    changed: pairs
      .map(({ was, now }) => compareTasks(was.task, now.task))
      .filter(({ fields }) => fields.length > 0),
    dependenciesAdded: dependenciesOnlyIn(next, old),
    dependenciesRemoved: dependenciesOnlyIn(old, next),
    coverageLost: lostCoverage(before, after),
    fields: PLAN_FIELDS.filter((field) => differs(before[field], after[field])),
  }
}

const compareTasks = (before: PlanTask, after: PlanTask): TaskChange => ({
  before,
  after,
  fields: TASK_FIELDS.filter((field) => differs(before[field], after[field])),
  shrunk: SIZE_WEIGHTS[after.size] < SIZE_WEIGHTS[before.size],
})

function dependenciesOnlyIn(graph: PlanGraph, other: PlanGraph): Dependency[] {
  return [...graph.nodes.values()].flatMap((node) => {
    const twin = other.nodes.get(node.id)
    if (!twin) return []
    const common = new Set(twin.dependencies.map(({ id }) => id))
    return node.dependencies
      .filter(({ id }) => other.nodes.has(id) && !common.has(id))
      .map(({ id }) => ({ from: id, to: node.id }))
  })
}
