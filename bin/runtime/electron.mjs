import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import {
  fallbackElectron,
  hasFallbackBuild,
  installFallbackElectron,
} from './fallback-electron.mjs'
import { SetupError } from './setup-error.mjs'
import { ensureElectronLibraries, isRoot } from './system-packages.mjs'

const executables = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }
const executable = new Map(Object.entries(executables)).get(process.platform) ?? 'electron'

/** The path of an Electron that starts on this machine, fetched if there is none yet. */
export async function ensureElectron() {
  const electron = await findOrFetch()
  ensureElectronLibraries(electron)
  return electron
}

async function findOrFetch() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (override) {
    if (existsSync(join(override, executable))) return join(override, executable)
    throw new SetupError(`ELECTRON_OVERRIDE_DIST_PATH is ${override}, which has no ${executable}.`)
  }

  const npmPackage = dirname(createRequire(import.meta.url).resolve('electron'))
  const ordinary = join(npmPackage, 'dist', executable)
  // Electron's installer writes path.txt last, so an interrupted download is not taken for whole.
  if (existsSync(join(npmPackage, 'path.txt')) && existsSync(ordinary)) return ordinary
  if (existsSync(fallbackElectron)) return fallbackElectron

  console.error('Downloading Electron…')
  const install = spawnSync(process.execPath, [join(npmPackage, 'install.js')], {
    encoding: 'utf8',
  })
  if (install.status === 0) return ordinary
  if (!hasFallbackBuild) {
    throw new SetupError(
      `${install.stderr}\nElectron could not be downloaded. Check the network, or set ELECTRON_MIRROR.`,
    )
  }
  console.error("Electron's own download is out of reach.")
  await installFallbackElectron()
  return fallbackElectron
}

/**
 * The switches without which this Electron does not open a window on this machine.
 * @param {string} electron
 */
export function electronSwitches(electron) {
  const folder = dirname(electron)
  // conda-forge's build lacks the GL library that Chromium's GPU process loads.
  const lacksGl = process.platform === 'linux' && !existsSync(join(folder, 'libGLESv2.so'))
  return [...(isRoot() ? ['--no-sandbox'] : []), ...(lacksGl ? ['--disable-gpu'] : [])]
}

/**
 * The folder of an Electron distribution and its version.
 * @param {string} electron
 */
export function electronDistribution(electron) {
  const folder = electron.slice(0, -executable.length - 1)
  return { folder, version: readFileSync(join(folder, 'version'), 'utf8').trim().replace(/^v/, '') }
}

/**
 * A command that runs Electron's own Node.
 * @param {string[]} args
 * @returns {Promise<import('./run.mjs').Command>}
 */
export async function electronAsNode(args) {
  return { file: await ensureElectron(), args, env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } }
}
