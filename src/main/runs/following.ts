import { runIsHalted } from '../capacity/halts.ts'
import { canGoOn, type RunRows } from './run-rows.ts'

/** No task can move the head, so the branch may be delivered. */
export const isAtRest = (rows: RunRows): boolean => rows.run.cancelled || !canGoOn(rows)

/** When the run's pull request is to be looked at. Null while it is not followed, or cannot be. */
export function nextLookAt(rows: RunRows): number | null {
  const { run, pullRequest } = rows
  const following = pullRequest?.following
  if (!following || runIsHalted(run) || run.trouble) return null
  return following.awaitsTasks && isAtRest(rows) ? 0 : following.nextAt
}
