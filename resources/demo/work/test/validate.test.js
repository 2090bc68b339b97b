import assert from 'node:assert/strict'
import { test } from 'node:test'
import { validateBatch } from '../src/batch/validate.js'
import { readConfig } from '../src/config.js'

const config = readConfig()
const deletions = (length) => Array.from({ length }, (_, id) => ({ op: 'delete', id }))

test('every problem is reported with its operation', () => {
  const operations = [null, { op: 'delete', id: 1 }, { op: 'update', widget: { quantity: -1 } }]
  assert.throws(() => validateBatch({ operations }, config), {
    problems: [
      'operation 1: op must be one of create, update, delete',
      'operation 3: id must be a whole number',
      'operation 3: quantity must be a whole number, 0 or more',
    ],
  })
})

test('a batch may reach the limit but not pass it', () => {
  assert.equal(validateBatch({ operations: deletions(100) }, config).length, 100)
  assert.throws(() => validateBatch({ operations: deletions(101) }, config), { status: 413 })
})
