import { hash } from 'node:crypto'
import { isConfined } from '../../shared/settings.ts'
import { CREDENTIALS } from '../process/sandbox/policy.ts'
import type { Pass } from '../store/check-runner.ts'
import type { PassRow } from '../store/rows/local.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'

export const PLATFORM = `${process.platform}-${process.arch}`

/** A worker has fewer files than this machine, so even on one platform their passes are apart. */
export const onWorkers = ({ settings }: RunRow, platform: string | null): string =>
  JSON.stringify(['worker', platform, settings.travel])

/** Where the run's next check would go, which may have changed since `run` was read. */
export function placeOf(store: Store, { id }: RunRow): string {
  const run = store.runs.require(id)
  return run.settings.temporal === null ? PLATFORM : onWorkers(run, run.workerPlatform)
}

// A pass covers a whole list of commands, since one may need what the one before it built. Those of
// 0.1.0, which were not on a clean tree, have other ids.
function passId(
  { repo, settings, needs, commands: { setup, copy, caches, env, checkPaths, sandbox } }: RunRow,
  tree: string,
  checks: readonly string[],
  place: string,
): string {
  const policy = isConfined(settings) ? [CREDENTIALS, needs, sandbox] : []
  return hash(
    'sha256',
    JSON.stringify([
      repo.commonDir,
      tree,
      setup,
      copy,
      caches,
      env,
      checkPaths,
      checks,
      place,
      ...policy,
    ]),
  )
}

export const passOf = (
  store: Store,
  run: RunRow,
  tree: string,
  checks: readonly string[],
): PassRow | undefined => store.passes.get(passId(run, tree, checks, placeOf(store, run)))

export function recordPass(
  store: Store,
  run: RunRow,
  tree: string,
  checks: readonly string[],
  { rewritten, place = PLATFORM }: Pass,
): void {
  store.passes.put({ id: passId(run, tree, checks, place), at: store.now(), rewritten })
}
