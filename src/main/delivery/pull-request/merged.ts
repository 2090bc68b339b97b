import type { Repository } from '../../git/repository.ts'
import { hasObject, isAncestor } from '../../git/revisions.ts'
import { short } from '../../landing/judge-tip.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Store } from '../../store/store.ts'
import { recordDelivery } from './record.ts'

/** A commit that the forge names may never have been fetched. */
const holds = async (repo: Repository, tip: string, commit: string): Promise<boolean> =>
  (await hasObject(repo, commit)) && isAncestor(repo, commit, tip)

/** Says what the merge took. A push to a merged request succeeds, and delivers nothing. */
export async function recordMerge(store: Store, runId: string): Promise<string> {
  const { url, seen, pushed } = store.pullRequests.require(runId)
  const { repo, head } = store.runs.require(runId)
  if (!seen || seen.head === head || !(await holds(repo, head, seen.head))) return 'It was merged.'
  if (seen.head !== pushed) recordDelivery(store, runId, url, seen.head)
  return `It was merged at ${short(seen.head)}, without what has landed since. That needs another pull request.`
}

/** A merge here, beside the one on the forge, would make the branch part from the remote's. */
export async function whyPullFirst(
  store: Store,
  { id, repo }: RunRow,
  { branch, tip }: { branch: string; tip: string },
): Promise<string | null> {
  const seen = store.pullRequests.get(id)?.seen
  if (!seen?.mergedAs || seen.base.branch !== branch || (await holds(repo, tip, seen.mergedAs)))
    return null
  return `Its pull request was merged as ${short(seen.mergedAs)}, which ${branch} lacks here. Pull ${branch} first.`
}
