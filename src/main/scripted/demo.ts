import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { scenarioSchema, type Scenario, type Turn } from './scenario.ts'

export interface Demo {
  spec: string
  /** For `scriptedEnvironment`. */
  scenario: Scenario
  /** The sample project before the run: each path with its content. */
  files: Record<string, string>
}

const FOLDER = join(import.meta.dirname, '../../../resources/demo')

/** Time to read one step before the next. */
const STEP_MS = 600

/** `pace` multiplies the pauses and the length of the usage limit: 0 plays without waiting. */
export function loadDemo({ pace = 1 }: { pace?: number } = {}): Demo {
  const { rules, accounts } = scenarioSchema.parse(JSON.parse(read('scenario.json'), inlineFile))
  const paced = rules.map((rule) => ({
    ...rule,
    turns: rule.turns.map((turn) => atPace(turn, pace)),
  }))
  return {
    spec: read('spec.md'),
    scenario: { rules: paced, accounts, pace },
    // The manifest is stored as `_package.json`, or packaging tools would take it for one of ours.
    files: Object.fromEntries(
      filesUnder('project').map((path) => [path.replace(/^project\/_?/, ''), read(path)]),
    ),
  }
}

/** Writes the sample project. Making it a repository is left to the caller. */
export function writeDemoProject({ files }: Demo, folder: string): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}

function atPace({ steps = [], end, ...turn }: Turn, pace: number): Turn {
  const limit = typeof end === 'object' && 'limit' in end ? end.limit : undefined
  return {
    ...turn,
    steps: steps.flatMap((step) => [step, { pause: STEP_MS }]),
    end: limit?.resetsIn ? { limit: { ...limit, resetsIn: limit.resetsIn * pace } } : end,
  }
}

/** `{ "$file": path }` stands for that file's text, or for its value if it is JSON. */
function inlineFile(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || !('$file' in value)) return value
  const path = String(value.$file)
  return path.endsWith('.json') ? JSON.parse(read(path)) : read(path)
}

function read(path: string): string {
  return readFileSync(join(FOLDER, path), 'utf8')
}

/** By hand, because `cpSync` cannot read from the packaged app's archive. */
function filesUnder(path: string): string[] {
  return readdirSync(join(FOLDER, path), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(`${path}/${entry.name}`) : `${path}/${entry.name}`,
  )
}
