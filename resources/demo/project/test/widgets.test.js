import assert from 'node:assert/strict'
import { test } from 'node:test'
import { runCommand } from '../src/cli/commands.js'
import { createApp, createClient } from '../src/index.js'

test('a widget is added, changed and removed', () => {
  const app = createApp()
  app({ method: 'POST', path: '/widgets', body: { name: 'Bolt', quantity: 40 } })
  const changed = app({ method: 'PATCH', path: '/widgets/1', body: { quantity: 38 } })
  assert.deepEqual(changed.body, { id: 1, name: 'Bolt', quantity: 38 })
  assert.equal(app({ method: 'DELETE', path: '/widgets/1' }).status, 200)
  assert.equal(app({ method: 'DELETE', path: '/widgets/1' }).status, 404)
})

test('the command line adds and lists widgets, and says what is wrong with one', async () => {
  const client = createClient(createApp())
  await runCommand(client, ['add', 'Bolt', '40'])
  assert.match((await runCommand(client, ['add', 'Nut', 'many'])).text, /quantity must be/)
  assert.deepEqual(await runCommand(client, ['list']), { ok: true, text: '1\tBolt\t40' })
})
