import { overlap, toClaim } from '../../shared/plan/claims.ts'
import { allDependents, buildGraph } from '../../shared/plan/graph.ts'
import { normalizePlan } from '../../shared/plan/normalize.ts'
import type { Plan, PlanTask } from '../../shared/plan/schema.ts'
import { listInProse, quoteTitle } from '../../shared/wording.ts'

/** The first of `R1`, `R2` and so on that is not in use. */
export function freshId(prefix: string, used: readonly string[]): string {
  const taken = new Set(used)
  let number = 1
  while (taken.has(`${prefix}${number}`)) number++
  return `${prefix}${number}`
}

const same = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b)

/** Task by task, since an edit leaves most of them the very same objects. */
export const samePlan = (a: Plan, b: Plan): boolean =>
  a.tasks.length === b.tasks.length &&
  a.tasks.every((task, at) => same(task, b.tasks[at])) &&
  same({ ...a, tasks: [] }, { ...b, tasks: [] })

export const changeTask = (plan: Plan, id: string, fields: Partial<PlanTask>): Plan => ({
  ...plan,
  tasks: plan.tasks.map((task) => (task.id === id ? { ...task, ...fields } : task)),
})

export const addTask = (plan: Plan, id: string): Plan => ({
  ...plan,
  tasks: [
    ...plan.tasks,
    {
      id,
      title: '',
      description: '',
      size: 'M',
      dependsOn: [],
      writes: [],
      reads: [],
      covers: [],
      acceptance: [],
      agent: null,
    },
  ],
})

/** What each task waits for, by declaring it or by what it reads. */
type Order = Map<string, string[]>

const orderOf = (plan: Plan): Order =>
  new Map(
    [...buildGraph(normalizePlan(plan)).nodes].map(([id, { dependencies }]) => [
      id,
      dependencies.map((other) => other.id),
    ]),
  )

/** Declares each dependency of `wanted` that the plan has lost. */
function keepOrder(plan: Plan, wanted: Order): Plan {
  const actual = orderOf(plan)
  const tasks = plan.tasks.map((task) => {
    const kept = new Set(actual.get(task.id))
    const lost = [...new Set(wanted.get(task.id))].filter((id) => !kept.has(id))
    return lost.length > 0 ? { ...task, dependsOn: [...task.dependsOn, ...lost] } : task
  })
  if (tasks.every((task, at) => task === plan.tasks[at])) return plan
  // Among tasks that read each other's files, a new dependency can change which of them waits.
  return keepOrder({ ...plan, tasks }, wanted)
}

/** Whatever waited for the task waits for its dependencies instead, so that no order is lost unseen. */
export function removeTask(plan: Plan, id: string): Plan {
  const order = orderOf(plan)
  const inherited = order.get(id) ?? []
  for (const [waiting, others] of order)
    order.set(
      waiting,
      others.flatMap((other) => (other === id ? inherited : other)),
    )
  const tasks = plan.tasks
    .filter((task) => task.id !== id)
    .map((task) => ({ ...task, dependsOn: task.dependsOn.filter((other) => other !== id) }))
  return keepOrder({ ...plan, tasks }, order)
}

/** Makes `to` wait for `from`, unless `from` already waits for `to`, if only through what it reads. */
export function connect(
  plan: Plan,
  from: string,
  to: string,
): { plan: Plan } | { refusal: string } {
  const { nodes } = buildGraph(normalizePlan(plan))
  const [first, second] = [nodes.get(from), nodes.get(to)]
  if (!first || !second || second.task.dependsOn.includes(from)) return { plan }

  const later = allDependents(second)
  if (first !== second && !later.has(first)) {
    return { plan: changeTask(plan, to, { dependsOn: [...second.task.dependsOn, from] }) }
  }
  const between: string[] = []
  for (let node = first; node !== second && !node.dependencies.includes(second);) {
    node = node.dependencies.find((dependency) => later.has(dependency)) ?? second
    between.push(quoteTitle(node.task))
  }
  const through = between.length > 0 ? `, through ${listInProse(between)}` : ''
  return {
    refusal: `That would close a cycle: ${quoteTitle(first.task)} already waits for ${quoteTitle(second.task)}${through}.`,
  }
}

/**
 * A read of what `from` writes would imply the dependency again, so such reads go with it. The
 * other dependencies that they implied stay.
 */
export function cut(plan: Plan, from: string, to: string): { plan: Plan; droppedReads: string[] } {
  const written =
    plan.tasks
      .find(({ id }) => id === from)
      ?.writes.filter((entry) => entry.trim())
      .map(toClaim) ?? []
  const { dependsOn = [], reads = [] } = plan.tasks.find(({ id }) => id === to) ?? {}
  const droppedReads = reads.filter(
    (entry) => entry.trim() && written.some((claim) => overlap(claim, toClaim(entry))),
  )
  const order = orderOf(plan)
  order.set(to, order.get(to)?.filter((id) => id !== from) ?? [])
  const changed = changeTask(plan, to, {
    dependsOn: dependsOn.filter((id) => id !== from),
    reads: reads.filter((entry) => !droppedReads.includes(entry)),
  })
  return { plan: keepOrder(changed, order), droppedReads }
}

export const removeRequirement = (plan: Plan, id: string): Plan => ({
  ...plan,
  requirements: plan.requirements.filter((requirement) => requirement.id !== id),
  tasks: plan.tasks.map((task) => ({
    ...task,
    covers: task.covers.filter((other) => other !== id),
  })),
})
