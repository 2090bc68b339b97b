import { hasEnded, type RunStatus } from '../../shared/views/run.ts'

export const EXIT = { done: 0, failed: 1, badInput: 2, needsPerson: 3 } as const

/** For a command that worked until the run stopped in this status. */
export function exitCodeFor(status: RunStatus): number {
  if (status === 'done') return EXIT.done
  return hasEnded(status) ? EXIT.failed : EXIT.needsPerson
}
