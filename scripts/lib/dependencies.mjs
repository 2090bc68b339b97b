import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { npm, readJson, root, step } from './project.mjs'

export async function ensureDependencies() {
  if (matchesLockfile()) return
  // No dependency needs its install script, and ours (`prepare`) would come back here. The other
  // flags undo what an enclosing `npm install --global` or NODE_ENV=production hands down.
  const flags = ['--ignore-scripts', '--include=dev', '--global=false', '--location=project']
  const quiet = ['--no-audit', '--no-fund', '--loglevel=error']
  await step('Installing dependencies', npm(['ci', '--prefix', root, ...flags, ...quiet]))
}

/** Compares versions, not times, which a checkout or a copy changes for no reason. */
function matchesLockfile() {
  const { packages } = readJson(join(root, 'package-lock.json'))
  return Object.entries(packages).every(([path, locked]) => {
    if (path === '') return true
    const manifest = join(root, path, 'package.json')
    return existsSync(manifest) ? readJson(manifest).version === locked.version : locked.optional
  })
}
