import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseBatchFile } from '../src/batch/parse-file.js'

test('an array and JSON Lines give the same operations, however they were saved', () => {
  const expected = [{ id: 1 }, { id: 2 }]
  assert.deepEqual(parseBatchFile('\n[{ "id": 1 },\n { "id": 2 }]'), expected)
  assert.deepEqual(parseBatchFile('\uFEFF{"id":1}\r\n\r\n{"id":2}\r\n'), expected)
})
