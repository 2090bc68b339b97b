import assert from 'node:assert/strict'
import { test } from 'node:test'
import { stageWrites } from '../src/batch/staging.js'
import { createStore } from '../src/db/store.js'

test('the store changes only on commit', () => {
  const store = createStore([{ name: 'Bolt', quantity: 40 }])
  const staged = stageWrites(store)
  staged.remove(1)
  staged.insert({ name: 'Nut', quantity: 5 })
  assert.equal(staged.has(1), false)
  assert.equal(store.has(1), true)

  staged.commit()
  assert.deepEqual(store.list(), [{ id: 2, name: 'Nut', quantity: 5 }])
})
