import { expect, it } from 'vitest'
import { readPlace } from '../../src/main/cli/read-place.ts'

it('takes a backslash for a separator only where it is one', () => {
  expect(readPlace(String.raw`.\src\cart.ts:12`, '\\')).toEqual({ path: 'src/cart.ts', line: 12 })
  expect(readPlace(String.raw`./a\b.ts:12`, '/')).toEqual({ path: String.raw`a\b.ts`, line: 12 })
})
