import { spawnSync } from 'node:child_process'
import { isOnPath } from './run.mjs'
import { SetupError } from './setup-error.mjs'

export const isRoot = () => process.getuid?.() === 0

/**
 * Installs Debian packages when running as root. Anyone else is given the command: we never call sudo.
 * @param {string} purpose Completes "… needs system packages".
 * @param {string[]} packages
 */
export function installSystemPackages(purpose, packages) {
  if (!isOnPath('apt-get')) {
    throw new SetupError(
      `${purpose} needs system packages. Install your distribution's equivalents of: ${packages.join(' ')}`,
    )
  }
  const install = () => ['install', '-y', '--no-install-recommends', ...packages.map(debianName)]
  if (!isRoot()) {
    const command = `sudo apt-get update && sudo apt-get ${install().join(' ')}`
    throw new SetupError(`${purpose} needs system packages. Install them with:\n\n  ${command}\n`)
  }

  console.error(`${purpose} needs system packages; installing ${packages.join(', ')}…`)
  // One unreachable source fails the update, though the others may be enough.
  aptGet(['update'])
  const { status, stderr } = aptGet(install())
  if (status !== 0) throw new SetupError(`${stderr}\napt-get could not install them.`)
}

/** @param {string[]} args */
function aptGet(args) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  return spawnSync('apt-get', ['-qq', ...args], { env, encoding: 'utf8', maxBuffer: 2 ** 26 })
}

/**
 * Newer releases renamed some libraries for 64-bit time, and the old name may then be ambiguous.
 * @param {string} name
 */
function debianName(name) {
  const renamed = `${name}t64`
  return spawnSync('apt-cache', ['show', renamed]).status === 0 ? renamed : name
}

/** @param {string} electron The executable, which needs these even to run as Node. */
export function ensureElectronLibraries(electron) {
  if (process.platform !== 'linux') return
  if (!spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout?.includes('not found')) return
  const libraries = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libxss1', 'libxtst6']
  installSystemPackages('Electron', libraries)
}
