import { expect, it } from 'vitest'
import { codexFailure } from '../../src/main/agents/codex/failure.ts'

it.each([
  '{"detail":"No such model."}',
  '{"error":{"message":"No such model.","type":"invalid_request_error"}}',
  'No such model.',
])('gives the sentence in %s, and not the raw body', (body) => {
  expect(codexFailure(body)).toEqual({ kind: 'failed', message: 'No such model.' })
})
