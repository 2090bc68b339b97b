import { join } from 'node:path'
import { DEFAULT_SETTINGS, patchSettings, type Settings } from '../../shared/settings.ts'
import type { Engine } from '../engine/engine.ts'
import type { Environment } from '../process/environment.ts'
import type { Store } from './store.ts'

/** What every part of the fleet works with. All state is in the store, none in these parts. */
export interface Fleet {
  store: Store
  engine: Engine
  home: string
  env: Promise<Environment>
}

export function readSettings(store: Store): Settings {
  return patchSettings(DEFAULT_SETTINGS, store.preferences.get('settings')?.patch ?? {})
}

export const runFolder = ({ home }: Fleet, runId: string): string => join(home, 'runs', runId)

/** Where a call or a check keeps its input and output. */
export const jobFolder = (fleet: Fleet, job: { id: string; runId: string }): string =>
  join(runFolder(fleet, job.runId), job.id)

/** Refs under this hold every task's work, landed or not, until the run is deleted. */
export const runRefs = (runId: string): string => `refs/downbeat/${runId}`
