import { isConfined } from '../../shared/settings.ts'
import { listChanges } from '../git/changed-files.ts'
import { hasObject, treeOf } from '../git/revisions.ts'
import { snapshotTree } from '../git/snapshot.ts'
import { restoreFiles } from '../git/worktree-files.ts'
import { setupFingerprint } from '../project/setup-fingerprint.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { copiedInto } from '../workspace/ignored-work.ts'
import { type Inventory, readInventory, takeInventory } from '../workspace/inventory.ts'
import { stripWorktree } from '../workspace/worktrees.ts'
import { pathsChanged } from '../workspace/work.ts'
import { type Bench, execute, type Judgement } from './execute.ts'
import { tearDown } from './tear-down.ts'

/** `left` is the tree that the worktree holds afterwards, where git can see what set-up did. */
type SetUp = Exclude<Judgement, { kind: 'passed' }> | { kind: 'passed'; left: string | null }

/** A service that set-up starts in the sandbox ends with it, so that set-up does not count outside. */
const fingerprint = async ({ repo, settings }: RunRow, commit: string): Promise<string> =>
  `${await setupFingerprint(repo, commit)}${isConfined(settings) ? ' confined' : ''}`

/** For a worktree just reset to `commit`. Earlier output is reused until a manifest or lockfile changes. */
export async function setUpAfterReset(
  tools: Tools<'store' | 'home' | 'env'>,
  bench: Bench,
  commit: string,
): Promise<SetUp> {
  const { run, worktree } = bench
  const markUsed = (): unknown =>
    tools.store.worktrees.patch(worktree.id, { needsTeardown: run.commands.teardown.length > 0 })
  if (run.commands.setup.length === 0) {
    markUsed()
    return { kind: 'passed', left: null }
  }
  const setUpFor = await fingerprint(run, commit)
  const earlier = await readInventory(worktree)
  const row = tools.store.worktrees.require(worktree.id)
  if (row.setUpFor === setUpFor && earlier && (await rewriteAgain(bench, commit, earlier)))
    return {
      kind: 'passed',
      left: earlier.visible && (await snapshotTree(run.repo, worktree.path)),
    }

  await tearDown(tools, run, worktree, bench.signal)
  markUsed()
  // What was installed for other manifests could stand in for what these lack.
  if (earlier?.setUpFor) await stripWorktree(tools, run, worktree)
  const judgement = await runSetUp(tools, bench)
  if (judgement.kind !== 'passed') return judgement
  const [from, to] = await Promise.all([
    treeOf(run.repo, commit),
    snapshotTree(run.repo, worktree.path),
  ])
  const visible = from === to ? null : { from, to }
  await takeInventory(run, worktree, { copied: await copiedInto(run, worktree), setUpFor, visible })
  tools.store.worktrees.patch(worktree.id, { setUpFor })
  return { kind: 'passed', left: visible?.to ?? null }
}

/** For a worktree with an agent's files in it, after a merge. Whether set-up works there is for the gate to judge. */
export async function refreshSetUp(
  tools: Tools<'store' | 'home' | 'env'>,
  bench: Bench,
  commit: string,
): Promise<string | null> {
  const { run, worktree } = bench
  const { worktrees } = tools.store
  if (run.commands.setup.length === 0) return null
  const setUpFor = await fingerprint(run, commit)
  if (worktrees.require(worktree.id).setUpFor === setUpFor) return null
  const { kind } = await runSetUp(tools, bench)
  worktrees.patch(worktree.id, { setUpFor: kind === 'passed' ? setUpFor : null })
  return snapshotTree(run.repo, worktree.path)
}

async function runSetUp(tools: Tools<'store' | 'home' | 'env'>, bench: Bench): Promise<Judgement> {
  for (const command of bench.run.commands.setup) {
    const judgement = await execute(tools, { ...bench, stage: 'setup' }, command)
    if (judgement.kind !== 'passed') return judgement
  }
  return { kind: 'passed' }
}

/** A reset undoes what set-up did to tracked files. False if the commit has changed one of them since. */
async function rewriteAgain(
  { run, worktree }: Bench,
  commit: string,
  { visible }: Inventory,
): Promise<boolean> {
  if (!visible) return true
  if (!(await hasObject(run.repo, visible.to))) return false
  const paths = (await listChanges(run.repo, visible)).flatMap(({ status, path, oldPath }) =>
    status === 'added' ? [] : (oldPath ?? path),
  )
  if (paths.length === 0) return true
  const changed = await pathsChanged(run, { from: visible.from, to: commit })
  if (paths.some((path) => changed.includes(path))) return false
  await restoreFiles(run.repo, worktree.path, visible.to, paths)
  return true
}
