import { dirname, join } from 'node:path'
import type { Provider, Scenario } from './scenario.ts'
import { readJson } from './state-files.ts'

/** A scenario and the folder that holds it and its state. */
export interface Stage {
  scenario: Scenario
  folder: string
}

/** `scriptedEnvironment` has checked the file, which spares every agent the loading of zod. */
export function openStage(file: string | undefined): Stage {
  const scenario = file ? readJson<Scenario>(file) : undefined
  if (!file || !scenario) {
    throw new Error(`DOWNBEAT_SCENARIO must name a scenario file, and is ${file ?? 'not set'}.`)
  }
  return { scenario, folder: dirname(file) }
}

/** Stands for `~/.claude` or `~/.codex`, so that the user's own are neither read nor written. */
export function homeOf(folder: string, provider: Provider): string {
  return join(folder, `${provider}-home`)
}
