import { fileURLToPath } from 'node:url'
import { electronSwitches, ensureElectron } from './electron.mjs'
import { run } from './run.mjs'
import { SetupError } from './setup-error.mjs'

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

/**
 * Opens the console, or brings forward the one that is open on this data folder.
 * @param {{ demo?: boolean }} [options]
 * @returns {Promise<number>} Electron's exit code, once it has quit.
 */
export async function openConsole({ demo = false } = {}) {
  if (!hasDisplay()) {
    throw new SetupError(
      'There is no display to open the console on. Try `downbeat demo --headless` or `downbeat --help`.',
    )
  }
  const electron = await ensureElectron()
  const app = fileURLToPath(new URL('../..', import.meta.url))
  const args = [...electronSwitches(electron), app, ...(demo ? ['--demo'] : [])]
  return run({ file: electron, args, env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } })
}
