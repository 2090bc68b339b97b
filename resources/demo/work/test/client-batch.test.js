import assert from 'node:assert/strict'
import { test } from 'node:test'
import { batchError } from '../src/batch/operations.js'
import { createClient } from '../src/client.js'

const operations = [{ op: 'delete', id: 7 }]

test('a batch is one request', async (t) => {
  const send = t.mock.fn(() => ({ status: 200, body: { results: ['deleted'] } }))
  assert.deepEqual(await createClient(send).batch(operations), ['deleted'])
  assert.deepEqual(
    send.mock.calls.map((call) => call.arguments[0]),
    [{ method: 'POST', path: '/batch', body: { operations } }],
  )
})

test('a refused batch rejects with its problems', async () => {
  const { status, message, problems } = batchError(409, [
    { index: 0, text: 'there is no widget 7' },
  ])
  const client = createClient(() => ({ status, body: { error: message, problems } }))
  await assert.rejects(client.batch(operations), { status, problems })
})
