import { freeBranchName, moveBranch } from '../git/branches.ts'
import type { Repository } from '../git/repository.ts'
import { resolveCommit } from '../git/revisions.ts'
import { branchNameFor } from '../project/naming/templates.ts'
import type { Store } from '../store/store.ts'

/**
 * Finds a name that neither git nor another run has: a run in review has a name but no branch yet.
 * `record` runs in the transaction that finds it free, so two runs that start together differ.
 */
export async function claimBranchName<Result>(
  store: Store,
  repo: Repository,
  stem: string,
  record: (branch: string) => Result,
): Promise<Result> {
  const isPromised = (name: string): boolean =>
    store.runs.all().some((run) => run.branch === name && run.repo.commonDir === repo.commonDir)
  for (let number = 1; ; number++) {
    const wanted = `${stem}${number > 1 ? `-${number}` : ''}`
    if (isPromised(wanted)) continue
    const name = await freeBranchName(repo, wanted)
    const claimed = store.atomically(() => (isPromised(name) ? null : { result: record(name) }))
    if (claimed) return claimed.result
  }
}

/** Takes another name if someone has used the run's, or ruled it out, while the plan was in review. */
export async function createBranch(store: Store, runId: string): Promise<void> {
  for (;;) {
    const { repo, branch, head, title, naming } = store.runs.require(runId)
    // A crash may have come between making the branch and recording the tasks.
    if ((await resolveCommit(repo, `refs/heads/${branch}`)) === head) return
    const isFree = (await freeBranchName(repo, branch)) === branch
    if (isFree && (await moveBranch(repo, branch, { from: null, to: head })).kind === 'moved')
      return
    await claimBranchName(store, repo, branchNameFor(title, naming), (name) =>
      store.runs.patch(runId, { branch: name }),
    )
  }
}
