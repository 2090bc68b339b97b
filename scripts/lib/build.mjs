import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ensureDependencies } from './dependencies.mjs'
import { binOf, node, root, step } from './project.mjs'

const stamp = join(root, 'dist', '.sources')

/** Installs and builds whatever is out of date. */
export async function ensureBuilt() {
  await ensureDependencies()
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== hashSources()) await build()
}

export async function build() {
  const sources = hashSources()
  rmSync(join(root, 'dist'), { recursive: true, force: true })
  await step('Building', node([binOf('electron-vite'), 'build', '--logLevel', 'warn']))
  await step('Bundling the programs', node([join(root, 'scripts/bundle.mjs')]))
  const tsc = [binOf('typescript', 'tsc'), '-p', 'tsconfig.library.json']
  await step("Writing the library's declarations", node(tsc))
  writeFileSync(stamp, sources)
}

function hashSources() {
  const sources = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
  const settings = [
    'package-lock.json',
    'electron.vite.config.ts',
    'scripts/bundle.mjs',
    'tsconfig.library.json',
  ]
  const hash = createHash('sha256')
  for (const path of [...settings, ...sources.sort().map((name) => join('src', name))]) {
    const file = join(root, path)
    if (statSync(file).isFile()) hash.update(path).update(readFileSync(file))
  }
  return hash.digest('hex')
}
