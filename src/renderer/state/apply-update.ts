import type { Overview, Update } from '../../shared/contract.ts'

/** The overview after `update`, or null if one was missed. Runs that did not change keep their identity. */
export function applyUpdate(overview: Overview, update: Update): Overview | null {
  if (update.seq <= overview.seq) return overview
  if (update.seq !== overview.seq + 1) return null
  const { removed, ...next } = update
  const runs = new Map([...overview.runs, ...update.runs].map((run) => [run.id, run]))
  for (const id of removed) runs.delete(id)
  return {
    ...next,
    runs: [...runs.values()],
    providers: unlessEqual(overview.providers, update.providers),
    settings: unlessEqual(overview.settings, update.settings),
  }
}

function unlessEqual<Value>(old: Value, next: Value): Value {
  return JSON.stringify(old) === JSON.stringify(next) ? old : next
}
