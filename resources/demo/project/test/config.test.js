import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { readConfig, SETTINGS } from '../src/config.js'

test('a setting comes from the environment, and must be a number', () => {
  assert.equal(readConfig({ STOCKROOM_PORT: '8080' }).port, 8080)
  assert.throws(() => readConfig({ STOCKROOM_PORT: 'http' }), /STOCKROOM_PORT/)
})

test('every setting is documented', () => {
  const docs = readFileSync(new URL('../docs/settings.md', import.meta.url), 'utf8')
  for (const { variable } of Object.values(SETTINGS)) {
    assert.ok(docs.includes(variable), `docs/settings.md does not mention ${variable}`)
  }
})
