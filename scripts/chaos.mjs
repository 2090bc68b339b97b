import { run } from '../bin/runtime/run.mjs'
import { exitWith } from '../bin/runtime/setup-error.mjs'
import { ensureBuilt } from './lib/build.mjs'
import { root } from './lib/project.mjs'
import { keepTemporaryFilesInMemory, testNode } from './lib/test-runtime.mjs'

await exitWith(async () => {
  await ensureBuilt()
  keepTemporaryFilesInMemory()
  return run(await testNode(['test/chaos/chaos.ts', ...process.argv.slice(2)]), { cwd: root })
})
