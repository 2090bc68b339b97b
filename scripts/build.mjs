import { exitWith } from '../bin/runtime/setup-error.mjs'
import { build } from './lib/build.mjs'
import { ensureDependencies } from './lib/dependencies.mjs'

await exitWith(async () => {
  await ensureDependencies()
  await build()
})
