import { hash } from 'node:crypto'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'

// A proof covers a whole list of commands, since one may need what the one before it built.
const proofId = ({ repo, commands }: RunRow, tree: string, checks: readonly string[]): string =>
  hash('sha256', JSON.stringify([repo.commonDir, tree, commands.setup, commands.copy, checks]))

export const isProved = (
  store: Store,
  run: RunRow,
  tree: string,
  checks: readonly string[],
): boolean => store.proofs.get(proofId(run, tree, checks)) !== undefined

export function recordProof(
  store: Store,
  run: RunRow,
  tree: string,
  checks: readonly string[],
): void {
  store.proofs.put({ id: proofId(run, tree, checks), at: Date.now() })
}
