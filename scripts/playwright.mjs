import { run } from '../bin/runtime/run.mjs'
import { exitWith } from '../bin/runtime/setup-error.mjs'
import { ensureBuilt } from './lib/build.mjs'
import { root } from './lib/project.mjs'
import { playwright } from './lib/test-runtime.mjs'

// For the projects of playwright.config.ts that are no part of `npm test`.
await exitWith(async () => {
  await ensureBuilt()
  return run(await playwright(process.argv.slice(2)), { cwd: root })
})
