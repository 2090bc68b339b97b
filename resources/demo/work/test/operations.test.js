import assert from 'node:assert/strict'
import { test } from 'node:test'
import { batchError } from '../src/batch/operations.js'
import { RequestError } from '../src/request-error.js'

test('a refusal names each operation, counting from 1', () => {
  const error = batchError(422, [{ index: 0, text: 'id is missing' }])
  assert.ok(error instanceof RequestError)
  assert.equal(error.status, 422)
  assert.deepEqual(error.problems, ['operation 1: id is missing'])
})
