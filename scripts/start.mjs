import { join } from 'node:path'
import { run } from '../bin/runtime/run.mjs'
import { exitWith } from '../bin/runtime/setup-error.mjs'
import { ensureBuilt } from './lib/build.mjs'
import { node, root } from './lib/project.mjs'

// The checkout's own `downbeat`: with no arguments, it opens the console.
await exitWith(async () => {
  await ensureBuilt()
  const downbeat = node([join(root, 'bin/downbeat.mjs'), ...process.argv.slice(2)])
  return run(downbeat, { cwd: process.env.INIT_CWD })
})
