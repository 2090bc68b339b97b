import { freeBranchName } from '../git/branches.ts'
import type { Repository } from '../git/repository.ts'
import type { Store } from '../store/store.ts'

const MAX_SLUG = 48

/** A name that neither git nor another run has. A run in review has a name but no branch yet. */
export async function nameBranch(store: Store, repo: Repository, title: string): Promise<string> {
  const words = title
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['run']
  const slug = Array.from(words.join('-')).slice(0, MAX_SLUG).join('').replace(/-$/, '')
  const promised = new Set(
    store.runs.all().flatMap((run) => (run.repo.commonDir === repo.commonDir ? run.branch : [])),
  )
  for (let number = 1; ; number++) {
    const wanted = `downbeat/${slug}${number > 1 ? `-${number}` : ''}`
    const name = promised.has(wanted) ? wanted : await freeBranchName(repo, wanted)
    if (!promised.has(name)) return name
  }
}
