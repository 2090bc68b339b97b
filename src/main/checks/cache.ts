import { hash } from 'node:crypto'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'

// A pass covers a whole list of commands, since one may need what the one before it built.
const passId = ({ repo, commands }: RunRow, tree: string, checks: readonly string[]): string =>
  hash('sha256', JSON.stringify([repo.commonDir, tree, commands.setup, commands.copy, checks]))

export const hasPassed = (
  store: Store,
  run: RunRow,
  tree: string,
  checks: readonly string[],
): boolean => store.passes.get(passId(run, tree, checks)) !== undefined

export function recordPass(
  store: Store,
  run: RunRow,
  tree: string,
  checks: readonly string[],
): void {
  store.passes.put({ id: passId(run, tree, checks), at: store.now() })
}
