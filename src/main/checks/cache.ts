import { hash } from 'node:crypto'
import { isConfined } from '../../shared/settings.ts'
import { CREDENTIALS } from '../process/sandbox/policy.ts'
import type { PassRow } from '../store/rows/local.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'

// A pass covers a whole list of commands, since one may need what the one before it built. Those of
// 0.1.0, which were not on a clean tree, have other ids.
function passId(
  { repo, settings, needs, commands: { setup, copy, caches, env, checkPaths, sandbox } }: RunRow,
  tree: string,
  checks: readonly string[],
): string {
  const policy = isConfined(settings) ? [CREDENTIALS, needs, sandbox] : []
  return hash(
    'sha256',
    JSON.stringify([repo.commonDir, tree, setup, copy, caches, env, checkPaths, checks, ...policy]),
  )
}

export const passOf = (
  store: Store,
  run: RunRow,
  tree: string,
  checks: readonly string[],
): PassRow | undefined => store.passes.get(passId(run, tree, checks))

export function recordPass(
  store: Store,
  run: RunRow,
  tree: string,
  checks: readonly string[],
  rewritten: string | null,
): void {
  store.passes.put({ id: passId(run, tree, checks), at: store.now(), rewritten })
}
