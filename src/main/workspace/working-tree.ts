import { isConfined } from '../../shared/settings.ts'
import { replacePaths } from '../git/replace-paths.ts'
import { snapshotTree } from '../git/snapshot.ts'
import { addFiles } from '../git/worktree-files.ts'
import { copiedInto, declaredButIgnored } from './ignored-work.ts'
import { withoutLitter } from './litter.ts'
import { isPlaceholder } from './placeholders.ts'
import { type AtWork, baseOf, pathsChanged } from './work.ts'

/** What would land of a worktree: its files less litter and copies, with declared ones that git ignores. */
export async function workingTree(atWork: AtWork): Promise<string> {
  const { run, task, worktree } = atWork
  const [seen, declared, copied] = await Promise.all([
    snapshotTree(run.repo, worktree.path),
    declaredButIgnored(atWork),
    copiedInto(run, worktree),
  ])
  const own = await withoutLitter(run, task, seen)
  const tree = declared.length > 0 ? await addFiles(run.repo, worktree.path, own, declared) : own
  if (copied.length === 0 && !isConfined(run.settings)) return tree
  // A task may have rewritten the .gitignore that kept them out.
  const changed = await pathsChanged(run, { from: baseOf(task), to: tree })
  return replacePaths(run.repo, tree, {
    source: baseOf(task),
    paths: changed.filter((path) => copied.includes(path) || isPlaceholder(worktree.path, path)),
  })
}
