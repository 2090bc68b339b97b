import assert from 'node:assert/strict'
import { test } from 'node:test'
import { runBatch } from '../src/batch/run.js'
import { createStore } from '../src/db/store.js'

const bolt = { name: 'Bolt', quantity: 40 }

test('each operation gets its result, in order', () => {
  const results = runBatch(createStore([bolt]), [
    { op: 'update', id: 1, widget: { quantity: 38 } },
    { op: 'create', widget: { name: 'Nut', quantity: 5 } },
  ])
  assert.deepEqual(results, [
    { op: 'update', widget: { id: 1, name: 'Bolt', quantity: 38 } },
    { op: 'create', widget: { id: 2, name: 'Nut', quantity: 5 } },
  ])
})

test('nothing changes if one operation cannot be applied', () => {
  const store = createStore([bolt])
  const operations = [
    { op: 'delete', id: 1 },
    { op: 'update', id: 1, widget: { quantity: 0 } },
  ]
  assert.throws(() => runBatch(store, operations), {
    status: 409,
    problems: ['operation 2: there is no widget 1'],
  })
  assert.deepEqual(store.list(), [{ id: 1, ...bolt }])
})
