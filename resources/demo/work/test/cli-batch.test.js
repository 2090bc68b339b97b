import assert from 'node:assert/strict'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { runCommand } from '../src/cli/commands.js'

const example = fileURLToPath(new URL('../examples/stocktake.jsonl', import.meta.url))
const client = { batch: async (operations) => operations }

test('batch FILE sends the operations in the file', async () => {
  const outcome = await runCommand(client, ['batch', example])
  assert.deepEqual(outcome, { ok: true, text: 'Applied 3 operations.' })
})

test('batch without a file says how to use it', async () => {
  assert.match((await runCommand(client, ['batch'])).text, /batch FILE/)
})
