import { changeSums } from '../../git/change-sums.ts'
import { readLog } from '../../git/read-log.ts'
import type { Repository } from '../../git/repository.ts'
import { isAncestor } from '../../git/revisions.ts'
import type { OutlookRow } from '../../store/rows/outlook.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Store } from '../../store/store.ts'
import { keyOf } from './outlook.ts'
import type { Branches } from './strands.ts'

/** Past this, reading every patch costs more than it saves. */
const MAX_COMMITS = 500

type Matches = (clues: OutlookRow['clues']) => boolean

/**
 * Of a repository's runs, those that may have been merged or undone since they were last compared.
 * A branch's new commits are read once for all the runs that are aimed at it.
 */
export async function skim(
  store: Store,
  repo: Repository,
  runs: readonly RunRow[],
  branches: Branches,
): Promise<RunRow[]> {
  const moves = new Map<string, Matches>()
  const doubtful = []
  const cleared: [RunRow, OutlookRow][] = []
  for (const run of runs) {
    const { outlook } = run
    if (!outlook || outlook.key !== keyOf(store, run, branches, outlook.target)) {
      doubtful.push(run)
      continue
    }
    const from = outlook.skimmed
    const to = branches.tips.get(outlook.target) ?? null
    if (from === to) continue
    const matches = moves.get(`${from} ${to}`) ?? (await readMove(repo, from, to))
    moves.set(`${from} ${to}`, matches)
    if (matches(outlook.clues)) doubtful.push(run)
    else cleared.push([run, { ...outlook, skimmed: to }])
  }
  if (cleared.length > 0) {
    store.atomically(() => {
      for (const [run, outlook] of cleared)
        if (store.runs.get(run.id) === run) store.runs.patch(run.id, { outlook })
    })
  }
  return doubtful
}

async function readMove(
  repo: Repository,
  from: string | null,
  to: string | null,
): Promise<Matches> {
  // Git may have collected the old tip.
  if (!from || !to || !(await isAncestor(repo, from, to).catch(() => false))) return () => true
  const commits = await readLog(repo, [to], { without: from })
  if (commits.length > MAX_COMMITS) return () => true
  const ranges = commits.flatMap(({ commit, parents: [parent] }) =>
    parent ? { from: parent, to: commit } : [],
  )
  const sums = new Set((await changeSums(repo, ranges)).map(String))
  const paths = new Set(['', ...commits.flatMap(({ paths }) => paths)])
  const text = commits
    .flatMap(({ commit, parents, message }) => [commit, ...parents.slice(1), message])
    .join('\n')
  return (clues) =>
    (clues.path !== null && paths.has(clues.path)) ||
    clues.sums.some((sum) => sums.has(sum)) ||
    clues.words.some((word) => text.includes(word))
}
