import { expect, it } from 'vitest'
import { parseTokens } from '../../src/shared/views/tokens.ts'

it('reads a number of tokens as people write it', () => {
  expect(['500000', ' 500,000 ', '500k', '0.5M', '500 K'].map(parseTokens)).toEqual(
    Array(5).fill(500_000),
  )
})

it.each(['', '0', '-5', '1.5', '1,5M', '1e6', 'many', '9'.repeat(20)])('refuses "%s"', (text) => {
  expect(parseTokens(text)).toBeNull()
})
