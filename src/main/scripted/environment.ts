import { mkdirSync } from 'node:fs'
import { extname, join, resolve } from 'node:path'
import { z } from 'zod'
import { InputError } from '../../shared/input-error.ts'
import { scenarioSchema, type Scenario } from './scenario.ts'
import { homeOf } from './stage.ts'
import { replaceJson } from './state-files.ts'

const EXTENSION = extname(import.meta.filename)

/** Run from source, as in tests, a keeper or an agent would spend half its time stripping types. */
const SOURCE_CACHE = join(import.meta.dirname, '../../../node_modules/.cache/compiled')

export interface ScriptedEnvironment extends Record<string, string> {
  DOWNBEAT_CLAUDE_BIN: string
  DOWNBEAT_CODEX_BIN: string
  DOWNBEAT_SCENARIO: string
  CLAUDE_CONFIG_DIR: string
  CODEX_HOME: string
}

/**
 * Writes the scenario into `folder`, where the agents also keep their state, and returns the
 * variables that put the scripted agent in place of both CLIs. Calling it again changes the
 * scenario and keeps the state.
 */
export function scriptedEnvironment(scenario: Scenario, folder: string): ScriptedEnvironment {
  const parsed = scenarioSchema.safeParse(scenario)
  if (!parsed.success) {
    throw new InputError(`The scenario is not valid.\n${z.prettifyError(parsed.error)}`)
  }
  const file = resolve(folder, 'scenario.json')
  mkdirSync(folder, { recursive: true })
  replaceJson(file, parsed.data)
  return {
    DOWNBEAT_CLAUDE_BIN: entryScript('claude'),
    DOWNBEAT_CODEX_BIN: entryScript('codex'),
    DOWNBEAT_SCENARIO: file,
    CLAUDE_CONFIG_DIR: homeOf(resolve(folder), 'claude'),
    CODEX_HOME: homeOf(resolve(folder), 'codex'),
    ...(EXTENSION === '.ts' && { NODE_COMPILE_CACHE: SOURCE_CACHE }),
  }
}

function entryScript(name: string): string {
  return join(import.meta.dirname, name + EXTENSION)
}
