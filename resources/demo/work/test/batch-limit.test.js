import assert from 'node:assert/strict'
import { test } from 'node:test'
import { readConfig } from '../src/config.js'

test('a batch holds 100 operations unless the setting says otherwise', () => {
  assert.equal(readConfig().maxBatchSize, 100)
  assert.equal(readConfig({ STOCKROOM_MAX_BATCH_SIZE: '500' }).maxBatchSize, 500)
})
