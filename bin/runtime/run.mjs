import { spawn, spawnSync } from 'node:child_process'
import { constants } from 'node:os'

/** @typedef {{ file: string, args: string[], env?: NodeJS.ProcessEnv }} Command */

/**
 * Runs a command in the foreground, passing on the signals that this process gets.
 * @param {Command} command
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>} Its exit code; for a signal, 128 plus its number, as in a shell.
 */
export function run({ file, args, env }, options = {}) {
  const child = spawn(file, args, { stdio: 'inherit', env, ...options })
  const forward = (/** @type {NodeJS.Signals} */ signal) => {
    if (signal !== 'SIGINT' || !terminalInterruptsChild()) child.kill(signal)
  }
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP']
  for (const signal of signals) process.on(signal, forward)
  return new Promise((resolve, reject) => {
    child.on('error', reject)
    child.on('exit', (code, signal) => {
      for (const name of signals) process.off(name, forward)
      resolve(signal ? 128 + constants.signals[signal] : (code ?? 1))
    })
  })
}

/** A terminal sends Ctrl-C to its whole foreground job, and a second one would mean "force". */
function terminalInterruptsChild() {
  return process.stdin.isTTY || process.stderr.isTTY
}

/** @param {string} name */
export function isOnPath(name) {
  return spawnSync('sh', ['-c', 'command -v "$0"', name]).status === 0
}
