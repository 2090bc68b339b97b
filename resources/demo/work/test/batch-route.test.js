import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createApp } from '../src/app.js'
import { readConfig } from '../src/config.js'

const create = { op: 'create', widget: { name: 'Bolt', quantity: 40 } }

function post(body) {
  const app = createApp({ config: readConfig({ STOCKROOM_MAX_BATCH_SIZE: '2' }) })
  return app({ method: 'POST', path: '/batch', body })
}

test('POST /batch answers with the results', () => {
  assert.deepEqual(post({ operations: [create] }), {
    status: 200,
    body: { results: [{ op: 'create', widget: { id: 1, ...create.widget } }] },
  })
})

test('each kind of refusal has its own status', () => {
  assert.equal(post(undefined).status, 422)
  assert.equal(post({ operations: [create, create, create] }).status, 413)
  assert.equal(post({ operations: [{ op: 'delete', id: 9 }] }).status, 409)
})
