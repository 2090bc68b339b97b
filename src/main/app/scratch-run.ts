import { rm } from 'node:fs/promises'
import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { localRunner } from '../checks/local-runner.ts'
import { stop } from '../process/supervisor.ts'
import { deleteSpareWorktrees } from '../runs/clean-up.ts'
import { openDatabase } from '../store/database.ts'
import { APP_MIGRATIONS } from '../store/migrations.ts'
import { jobFolder } from '../store/places.ts'
import { readSettings } from '../store/settings.ts'
import type { RunRow } from '../store/rows/run.ts'
import { openStore, type Store } from '../store/store.ts'
import type { Tools } from '../store/tools.ts'
import { newRun } from './new-run.ts'
import { type Preflight, settingsFor } from './preflight.ts'

/** Runs number their worktrees from 1, so commands here share no port or database with theirs. */
const SLOT = '0'

/** Lends a run on a store in memory, so that none is left in the user's list. Only its passes are kept. */
export async function withScratchRun<Result>(
  real: Tools,
  preflight: Preflight,
  work: (tools: Tools, runId: string) => Promise<Result>,
): Promise<Result> {
  const {
    repo,
    view: { commands, branch, commit },
  } = preflight
  const run = newRun(real.store, {
    title: '',
    branch: '',
    repo: { root: repo.root, commonDir: repo.commonDir },
    base: { branch, commit },
    settings: settingsFor(preflight, readSettings(real.store).run),
    commands,
    preflight: [],
    assumptions: [],
  })
  const scratch = openScratchStore(() => real.store.now())
  const store = {
    ...scratch.store,
    passes: real.store.passes,
    locks: real.store.locks,
  }
  const machine = { store, env: real.env, home: mkdtempSync(join(real.home, 'doctor-')) }
  const tools = { ...real, ...machine, checks: localRunner(machine) }
  listScratchRun(store, run)
  store.worktrees.put({
    id: SLOT,
    runId: run.id,
    user: null,
    at: null,
    copied: false,
    forChecks: true,
    port: null,
    needsTeardown: false,
    setUpFor: null,
  })
  try {
    return await work(tools, run.id)
  } finally {
    await Promise.all(store.checks.all().map((check) => stop(jobFolder(tools, check))))
    await deleteSpareWorktrees(tools, run.id, new AbortController().signal)
    await rm(tools.home, { recursive: true, force: true })
    scratch.close()
  }
}

/** A store in memory for checks alone. With no driver, it grants their slots itself. */
export function openScratchStore(
  now: () => number,
  slots = Infinity,
): { store: Store; close: () => void } {
  const database = openDatabase(':memory:', APP_MIGRATIONS)
  const store = openStore(database, now)
  const grant = (): void => {
    for (const slot of database.open ? store.slots.all().slice(0, slots) : []) {
      if (!slot.granted) store.slots.put({ ...slot, granted: true })
    }
  }
  store.changes.on('change', () => queueMicrotask(grant))
  return { store, close: () => database.close() }
}

export function listScratchRun(store: Store, run: RunRow): RunRow {
  const listed = { ...run, repo: '', repoName: '', headline: '', attention: null, endedAt: null }
  store.index.add(
    { ...listed, status: 'planning', settled: false, wakesAt: null, queued: null, digest: null },
    '',
  )
  return store.runs.put(run)
}
