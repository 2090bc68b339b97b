import { createHash } from 'node:crypto'
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs'

import { join } from 'node:path'
import { execa } from 'execa'
import { cacheFolder } from '../../bin/runtime/cache-folder.mjs'

/** Installs the pinned CLIs (about 700 MB) outside the checkout, once for each lockfile. */
export async function installRealClis() {
  const lockfile = readFileSync(join(import.meta.dirname, 'package-lock.json'))
  const digest = createHash('sha256').update(lockfile).digest('hex').slice(0, 12)
  const folder = join(cacheFolder, `real-clis-${digest}`)
  if (!existsSync(folder)) await install(folder)
  return {
    claude: join(folder, 'node_modules/@anthropic-ai/claude-code/bin/claude.exe'),
    codex: join(folder, 'node_modules/.bin', process.platform === 'win32' ? 'codex.cmd' : 'codex'),
  }
}

/** The folder appears whole or not at all, also when several test files install at once. */
async function install(folder: string) {
  mkdirSync(cacheFolder, { recursive: true })
  const draft = mkdtempSync(`${folder}-draft-`)
  try {
    for (const name of ['package.json', 'package-lock.json']) {
      copyFileSync(join(import.meta.dirname, name), join(draft, name))
    }
    const run = execa({ cwd: draft, env: { ELECTRON_RUN_AS_NODE: undefined } })
    await run`npm ci --prefix ${draft} --ignore-scripts --no-audit --no-fund`
    // The one install script that is needed: it puts this platform's binary in place.
    await run`node node_modules/@anthropic-ai/claude-code/install.cjs`
    renameSync(draft, folder)
  } catch (error) {
    if (!existsSync(folder)) throw error
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}
