import type { Suspicion } from '../store/rows/task-state.ts'

// Which tasks are checked together. A run of the checks is what costs, so each is chosen to land as
// many as it can, or to halve the doubt.

/** A task in the merge queue. */
export interface Waiting {
  id: string
  batch?: string
  suspicion?: Pick<Suspicion, 'head' | 'named'> & { failure: { checkId: string } }
}

/** The tasks of which one must explain the same failure. One that the output names answers by itself. */
export function fellowSuspects<Task extends Waiting>(queue: readonly Task[], task: Task): Task[] {
  const { suspicion } = task
  if (!suspicion) return []
  if (suspicion.named) return [task]
  const { checkId } = suspicion.failure
  return queue.filter(
    (other) => other.suspicion?.failure.checkId === checkId && !other.suspicion.named,
  )
}

export const isSoleSuspect = (queue: readonly Waiting[], task: Waiting): boolean =>
  fellowSuspects(queue, task).length === 1

interface Situation {
  head: string
  /** The ids of those that are in a batch already, or cannot be stacked on it. */
  taken: ReadonlySet<string>
  most: number
}

/** `queue` is in the order of arrival. */
export function nextBatch<Task extends Waiting>(
  queue: readonly Task[],
  { head, taken, most }: Situation,
): Task[] {
  const free = queue.filter(({ id }) => !taken.has(id))
  const begun = free.find(({ batch }) => batch !== undefined)?.batch
  if (begun) return free.filter(({ batch }) => batch === begun)

  const firstHalf = (of: Task): Task[] => {
    const rest = fellowSuspects(queue, of).filter(({ id }) => !taken.has(id))
    return rest.slice(0, Math.max(1, rest.length >> 1))
  }
  // What is stacked on a suspect is likely to be checked for nothing.
  const ahead = queue.find(({ id, suspicion }) => suspicion && taken.has(id))
  if (ahead) return firstHalf(ahead)

  const sole = free.filter((task) => isSoleSuspect(queue, task))
  const isDue = sole.find(({ suspicion }) => suspicion?.head !== head)
  if (isDue) return [isDue]
  const grouped = free.find((task) => task.suspicion && !sole.includes(task))
  if (grouped) return firstHalf(grouped)

  // If the others pass first, that shows for free that the machine is not at fault. Two failures
  // with nothing in common suggest that it is.
  const fresh = free.filter(({ suspicion }) => !suspicion)
  const failures = new Set(sole.map(({ suspicion }) => suspicion?.failure.checkId))
  return fresh.length > 0 && failures.size < 2 ? fresh.slice(0, most) : sole.slice(0, 1)
}

/**
 * Who is under suspicion once `batch` has failed: those whose files the output names, or else all of
 * it. Others that were suspected with them are cleared.
 */
export function afterFailure<Task extends Waiting>(
  queue: readonly Task[],
  batch: readonly Task[],
  isNamed: (task: Task) => boolean,
): { suspects: Task[]; named: boolean; cleared: Task[] } {
  const named = batch.filter(isNamed)
  const isTelling = named.length > 0 && named.length < batch.length
  const suspects = isTelling ? named : [...batch]
  const involved = new Set([...batch, ...batch.flatMap((task) => fellowSuspects(queue, task))])
  return {
    suspects,
    named: isTelling,
    cleared: [...involved].filter((task) => !suspects.includes(task)),
  }
}

/** The size at which a batch passes about half of the time, by how often the run's tasks have failed. */
export const largestBatch = ({ judged, failed }: { judged: number; failed: number }): number =>
  Math.max(2, Math.ceil((Math.LN2 * (judged + 4)) / failed))
