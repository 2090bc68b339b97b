import { listInProse } from '../../../shared/wording.ts'

/** A task of a file that gives dependencies by id. */
export interface Linked {
  id: string
  /** `aside` is cancelled or put off: it is left out, but the order through it holds. */
  fate: 'kept' | 'done' | 'aside'
  stated: readonly string[]
  /** What follows from the dependencies of its parts, or of the whole that it is part of. */
  derived: readonly string[]
}

/**
 * What each kept task waits for. A cycle among the stated dependencies, or an id that the file never
 * had, stays for validation to report. A cycle that only the import would make is left open.
 */
export function linkTasks(all: readonly Linked[]): {
  dependsOn: Map<string, Set<string>>
  assumptions: string[]
} {
  const byId = new Map(all.map((task) => [task.id, task]))
  const fateOf = (id: string): Linked['fate'] => byId.get(id)?.fate ?? 'kept'
  const kept = all.filter(({ fate }) => fate === 'kept')
  const dependsOn = new Map(
    kept.map(({ id, stated }) => [id, new Set(stated.filter((other) => fateOf(other) === 'kept'))]),
  )

  function reaches(from: string, to: string): boolean {
    const found = new Set([from])
    for (const id of found) for (const other of dependsOn.get(id) ?? []) found.add(other)
    return found.has(to)
  }

  const bridged: string[] = []
  const cut: string[] = []
  for (const { id, stated, derived } of kept) {
    const own = dependsOn.get(id)
    const needed = new Set([...stated, ...derived])
    const aside = [...needed].filter((other) => fateOf(other) === 'aside')
    if (aside.length > 0) bridged.push(`${id} on ${aside.join(', ')}`)
    for (const other of needed) {
      const task = byId.get(other)
      if (task?.fate === 'aside') {
        for (const next of [...task.stated, ...task.derived]) if (byId.has(next)) needed.add(next)
      } else if (fateOf(other) === 'kept' && other !== id && !own?.has(other)) {
        if (reaches(other, id)) cut.push(`${id} on ${other}`)
        else own?.add(other)
      }
    }
  }
  return {
    dependsOn,
    assumptions: [
      ...nameAll('A task that depends on one left out waits for what that one waited for', bridged),
      ...nameAll('Dropped an indirect dependency, since it would close a cycle', cut),
    ],
  }
}

/** The finding with everything that it is true of, or nothing. */
export const nameAll = (finding: string, names: readonly string[]): string[] =>
  names.length > 0 ? [`${finding}: ${listInProse(names, Infinity)}.`] : []
