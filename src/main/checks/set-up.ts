import { snapshotTree } from '../git/snapshot.ts'
import type { Tools } from '../store/tools.ts'
import { setupFingerprint } from '../project/setup-fingerprint.ts'
import { type Bench, execute, type Judgement } from './execute.ts'

/** Runs set-up in the worktree, unless it has run there for the manifests and lockfiles of `tree`, which it holds. */
export async function setUp(
  tools: Tools<'store' | 'home' | 'env'>,
  bench: Bench,
  tree: string,
): Promise<Judgement> {
  const { run, worktree } = bench
  const { worktrees } = tools.store
  if (run.commands.setup.length === 0) return { kind: 'passed' }
  const fingerprint = await setupFingerprint(run.repo, tree)
  if (worktrees.require(worktree.id).setUpFor === fingerprint) return { kind: 'passed' }

  worktrees.patch(worktree.id, { setUpFor: null })
  for (const command of run.commands.setup) {
    const judgement = await execute(tools, { ...bench, stage: 'setup' }, command)
    if (judgement.kind !== 'passed') return judgement
  }
  // What git does not ignore goes at the next reset, so such a set-up cannot be reused.
  const lasts = (await snapshotTree(run.repo, worktree.path)) === tree
  if (lasts) worktrees.patch(worktree.id, { setUpFor: fingerprint })
  return { kind: 'passed' }
}
