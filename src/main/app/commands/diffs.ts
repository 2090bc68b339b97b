import type { Handlers } from '../../../shared/contract.ts'
import { searchFor } from '../../../shared/search.ts'
import type { BranchView } from '../../../shared/views/changes.ts'
import { branchStamp } from '../../git/branch-stamp.ts'
import { lineFollower } from '../../git/follow-lines.ts'
import { exactPatch } from '../../git/range-patch.ts'
import { searchDiff } from '../../git/search-diff.ts'
import { type Backend, requireRun, requireTask } from '../backend.ts'
import { branchView } from '../views/branch.ts'
import { diffRange } from '../views/diff-range.ts'
import { diffFiles, diffPatch, placedComments } from '../views/diff.ts'

type Name = `diff.${'branch' | 'files' | 'patch' | 'whole' | 'search' | 'comments' | 'cited'}`

export function diffHandlers(backend: Backend): Handlers<Name> {
  // An open diff asks every few seconds, and an idle console starts no git.
  let last: { key: string; view: BranchView } | undefined
  return {
    async 'diff.branch'({ runId }) {
      const run = requireRun(backend, runId)
      const branches = run.base.branch === null ? [run.branch] : [run.branch, run.base.branch]
      const key = `${runId} ${backend.store.index.get(runId)?.revision} ${branchStamp(run.repo, branches)}`
      const view = last?.key === key ? last.view : await branchView(backend.store, run)
      last = { key, view }
      return view
    },
    'diff.files': ({ runId, scope }) => diffFiles(backend, requireRun(backend, runId), scope),
    'diff.patch': ({ runId, scope, file, extent }) =>
      diffPatch(backend, requireRun(backend, runId), scope, file, extent),
    'diff.comments': ({ runId, scope }) =>
      placedComments(backend, requireRun(backend, runId), scope),
    async 'diff.whole'({ runId, scope }) {
      const run = requireRun(backend, runId)
      const range = await diffRange(backend, run, scope)
      return range ? exactPatch(run.repo, range) : new Uint8Array()
    },
    async 'diff.search'({ runId, scope, text }) {
      const run = requireRun(backend, runId)
      const range = await diffRange(backend, run, scope)
      if (!range) return { matches: [], more: false }
      return searchDiff(run.repo, range, searchFor(text).matches)
    },
    async 'diff.cited'({ runId, taskId, path, line }) {
      const run = requireRun(backend, runId)
      const { work } = requireTask(backend, { runId, taskId })
      const range = await diffRange(backend, run, { kind: 'task', taskId })
      if (!work || !range) return { path, line }
      return lineFollower(run.repo, range.to)(work.tree, { path, line })
    },
  }
}
