import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { run } from '../../bin/runtime/run.mjs'
import { SetupError } from '../../bin/runtime/setup-error.mjs'

/** @typedef {import('../../bin/runtime/run.mjs').Command} Command */

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'))

/**
 * The script behind an installed package's command. Unlike the shims in .bin, any Node can run it.
 * @param {string} packageName
 * @param {string} [command]
 */
export function binOf(packageName, command = packageName) {
  const folder = join(root, 'node_modules', packageName)
  const { bin } = readJson(join(folder, 'package.json'))
  return join(folder, typeof bin === 'string' ? bin : bin[command])
}

/**
 * @param {string[]} args
 * @returns {Command}
 */
export const node = (args) => ({ file: process.execPath, args })

/**
 * @param {string[]} args
 * @returns {Command}
 */
export function npm(args) {
  // On Windows `npm` is a batch file, which cannot be spawned without a shell.
  const cli = process.env.npm_execpath
  return cli?.endsWith('npm-cli.js') ? node([cli, ...args]) : { file: 'npm', args }
}

/**
 * Runs a step of set-up. Its output goes to stderr, leaving stdout to what was asked for.
 * @param {string} doing
 * @param {Command} command
 */
export async function step(doing, command) {
  console.error(`${doing}…`)
  const code = await run(command, { cwd: root, stdio: ['ignore', 2, 2] })
  if (code !== 0) throw new SetupError(`${doing} failed with exit code ${code}.`)
}
