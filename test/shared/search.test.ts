import { expect, it } from 'vitest'
import { searchFor } from '../../src/shared/search.ts'

it.each([
  ['store loan', ['Loan store'], true],
  ['  store \u3000loan ', ['Loan store'], true],
  ['loan db/', ['Loan store', null, 'src/db/store.js'], true],
  ['loan route', ['Loan store'], false],
  ['storesrc', ['Loan store', 'src/db'], false],
  ['null', ['Loan store', null], false],
  ['"loan store" add', ['Add the loan store'], true],
  ['"store loan"', ['Loan store'], false],
  ['5"', ['A 5" disk'], true],
  ['[id] (shop', ['app/(shop)/[id]/page.tsx'], true],
  ['a.c', ['abc'], false],
  ['CAFÉ', ['cafe\u0301.md'], true],
  ['cafe\u0301', ['Café'], true],
  ['ΟΔΟΣ', ['οδοσήμανση'], true],
  ['', ['anything'], true],
])('searching for %j in %j gives %s', (typed, texts, found) => {
  expect(searchFor(typed).matches(...texts)).toBe(found)
})
