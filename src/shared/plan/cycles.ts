import type { PlanTask } from './schema.ts'

/**
 * Cycles among the declared dependencies, each as ids in which every task depends on the next and
 * the last on the first. No task is reported twice, so that one knot gives one error.
 */
export function findCycles(tasks: readonly PlanTask[]): string[][] {
  const dependencies = new Map(tasks.map((task) => [task.id, task.dependsOn]))
  const finished = new Set<string>()
  const reported = new Set<string>()
  const trail = new Set<string>()
  const cycles: string[][] = []

  function visit(id: string): void {
    if (finished.has(id)) return
    if (trail.has(id)) {
      if (reported.has(id)) return
      const ids = [...trail]
      const cycle = ids.slice(ids.indexOf(id))
      if (!cycle.some((member) => reported.has(member))) cycles.push(cycle)
      for (const member of cycle) reported.add(member)
      return
    }
    trail.add(id)
    for (const dependency of dependencies.get(id) ?? []) visit(dependency)
    trail.delete(id)
    finished.add(id)
  }

  for (const task of tasks) visit(task.id)
  return cycles
}
