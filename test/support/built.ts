// Most of a whole-app test is the starting of processes. So they run dist/, which `npm test` builds
// first, and the small ones run on the Node that ran npm, which starts in a third of Electron's time.
import { existsSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { scriptedEnvironment } from '../../src/main/scripted/environment.ts'
import type { Scenario } from '../../src/main/scripted/scenario.ts'
import { shellWord } from '../../src/main/process/shell-word.ts'

const sources = join(import.meta.dirname, '../../src/main')
const built = join(import.meta.dirname, '../../dist/main')
const node = process.env.DOWNBEAT_TEST_NODE ?? process.execPath
const isWindows = process.platform === 'win32'

export const builtCli = join(built, 'cli/main.js')

/** `scriptedEnvironment`, with agents and keepers that start quickly. */
export function builtAgents(scenario: Scenario, folder: string) {
  const env = scriptedEnvironment(scenario, folder)
  const program = (name: string, source: string) => {
    const script = join(built, relative(sources, source)).replace(/\.ts$/, '.js')
    // Windows starts no script without a shell, so there the app's own Node runs it.
    if (isWindows) return script
    const file = join(folder, name)
    const line = `ELECTRON_RUN_AS_NODE=1 exec ${shellWord(node)} ${shellWord(script)} "$@"`
    if (!existsSync(file)) writeFileSync(file, `#!/bin/sh\n${line}\n`, { mode: 0o755 })
    return file
  }
  return {
    ...env,
    DOWNBEAT_CLAUDE_BIN: program('claude', env.DOWNBEAT_CLAUDE_BIN),
    DOWNBEAT_CODEX_BIN: program('codex', env.DOWNBEAT_CODEX_BIN),
    DOWNBEAT_KEEPER_BIN: isWindows ? '' : program('keeper', join(sources, 'process/keeper.ts')),
  }
}
