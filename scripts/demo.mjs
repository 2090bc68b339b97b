import { join } from 'node:path'
import { hasDisplay } from '../bin/runtime/console.mjs'
import { run } from '../bin/runtime/run.mjs'
import { exitWith } from '../bin/runtime/setup-error.mjs'
import { ensureBuilt } from './lib/build.mjs'
import { node, root } from './lib/project.mjs'

await exitWith(async () => {
  await ensureBuilt()
  const args = process.argv.slice(2)
  if (!hasDisplay() && !args.includes('--headless')) {
    console.error('There is no display, so the demo runs headless, in this terminal.')
    args.push('--headless')
  }
  return run(node([join(root, 'bin/downbeat.mjs'), 'demo', ...args]))
})
