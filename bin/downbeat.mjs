#!/usr/bin/env node
import { fileURLToPath } from 'node:url'
import { electronAsNode } from './runtime/electron.mjs'
import { run } from './runtime/run.mjs'
import { exitWith } from './runtime/setup-error.mjs'

await exitWith(async () => {
  // better-sqlite3 crashes on older versions of Node, and Electron brings a newer one.
  if (Number.parseInt(process.versions.node) < 22) {
    return run(await electronAsNode([fileURLToPath(import.meta.url), ...process.argv.slice(2)]))
  }
  await import(new URL('../dist/main/cli/main.js', import.meta.url).href)
})
