import { exitWith } from '../bin/runtime/setup-error.mjs'
import { build, ensureBuilt } from './lib/build.mjs'
import { ensureDependencies } from './lib/dependencies.mjs'

await exitWith(async () => {
  if (process.argv.includes('--if-stale')) return ensureBuilt()
  await ensureDependencies()
  await build()
})
