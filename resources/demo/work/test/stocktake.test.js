import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createApp, createClient } from '../src/index.js'

test('a stocktake with a mistake changes nothing, and goes through once corrected', async () => {
  const client = createClient(createApp())
  await client.add({ name: 'Bolt', quantity: 40 })
  const recount = { op: 'update', id: 1, widget: { quantity: 38 } }

  await assert.rejects(client.batch([recount, { op: 'delete', id: 2 }]), { status: 409 })
  assert.equal((await client.list())[0].quantity, 40)

  await client.batch([recount])
  assert.equal((await client.list())[0].quantity, 38)
})
