import { existsSync, readFileSync, statfsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { cacheFolder } from '../../bin/runtime/cache-folder.mjs'
import { hasDisplay } from '../../bin/runtime/console.mjs'
import { electronAsNode, electronDistribution } from '../../bin/runtime/electron.mjs'
import { isOnPath, run } from '../../bin/runtime/run.mjs'
import { SetupError } from '../../bin/runtime/setup-error.mjs'
import { installSystemPackages } from '../../bin/runtime/system-packages.mjs'
import { binOf } from './project.mjs'

/** @typedef {import('../../bin/runtime/run.mjs').Command} Command */

/**
 * Tests and benchmarks run on Electron's Node: it is the one that the app runs on, and it reads
 * TypeScript. They are told where Electron is, so one that changes HOME does not fetch it again,
 * and where this Node is, for `test/support/built.ts`.
 * @param {string[]} args
 * @returns {Promise<Command>}
 */
export async function testNode(args) {
  const command = await electronAsNode(args)
  const { folder } = electronDistribution(command.file)
  const env = { ELECTRON_OVERRIDE_DIST_PATH: folder, DOWNBEAT_TEST_NODE: process.execPath }
  return { ...command, env: { ...command.env, ...env } }
}

/**
 * The same command, on a virtual display if there is no real one.
 * @param {Command} command
 * @returns {Command}
 */
export function withDisplay(command) {
  if (hasDisplay()) return command
  if (!isOnPath('xvfb-run') || !isOnPath('xauth')) {
    installSystemPackages('Opening windows with no display', ['xvfb', 'xauth'])
  }
  const args = ['-a', '-s', '-screen 0 1920x1200x24', command.file, ...command.args]
  return { file: 'xvfb-run', args, env: command.env }
}

/** @param {string[]} args */
export async function playwright(args) {
  return withDisplay(await testNode([binOf('@playwright/test', 'playwright'), 'test', ...args]))
}

export function installGitFilters() {
  installIfMissing('Testing encrypted and large files', {
    'git-crypt': 'git-crypt',
    'git-lfs': 'git-lfs',
  })
}

export async function installGh() {
  if (!(await fromCondaForge('gh', 'gh'))) installIfMissing('Testing pull requests', { gh: 'gh' })
}

export async function installTemporal() {
  if (!(await fromCondaForge('temporal', 'temporalio-cli')))
    console.error("Testing workers needs Temporal's command line, or micromamba to install it.")
}

/**
 * Puts a program on the PATH, from a folder in the cache that micromamba fills once.
 * @param {string} program
 * @param {string} name Of the package that brings it.
 */
async function fromCondaForge(program, name) {
  if (isOnPath(program)) return true
  const prefix = join(cacheFolder, name)
  const bin = join(prefix, process.platform === 'win32' ? 'Library/bin' : 'bin')
  if (!existsSync(bin) && isOnPath('micromamba')) {
    console.error(`Installing ${name} from conda-forge into ${prefix}…`)
    const args = ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', name]
    await run({ file: 'micromamba', args })
  }
  process.env.PATH += delimiter + bin
  return isOnPath(program)
}

/** macOS has a sandbox of its own, and Windows none. */
export function installSandbox() {
  if (process.platform !== 'linux') return
  installIfMissing('Testing the sandbox', { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep' })
}

/**
 * Where they cannot be installed, the tests that need them say that they were skipped.
 * @param {string} purpose
 * @param {Record<string, string>} packages By the program that each brings.
 */
function installIfMissing(purpose, packages) {
  const missing = Object.entries(packages).flatMap(([program, name]) =>
    isOnPath(program) ? [] : name,
  )
  try {
    if (missing.length > 0) installSystemPackages(purpose, missing)
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    console.error(error.message)
  }
}

/** SQLite, git and keepers sync every write. No test cuts the power, so none needs to wait for a disk. */
export function keepTemporaryFilesInMemory() {
  if (process.platform !== 'linux' || process.env.TMPDIR) return
  // A container's is small, and runs no program.
  const mounts = readFileSync('/proc/mounts', 'utf8').split('\n')
  const mount = mounts.findLast((line) => line.includes(' /dev/shm tmpfs '))
  if (!mount || mount.includes('noexec')) return
  const { bavail, bsize } = statfsSync('/dev/shm')
  if (bavail * bsize > 4e9) process.env.TMPDIR = '/dev/shm'
}
