import * as fc from 'fast-check'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import ReactMarkdown from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { expect, it } from 'vitest'
import { isPlainSentence } from '../../../src/renderer/ui/plain-sentence.ts'

const SIGNS = 'aé字1  ..:,;\'"?!()’-*_`~[]<>&#|@/\\\n\t'
const PIECES = [...SIGNS.split(''), 'www', 'www.', 'http', 'a.io', '. ']

it('takes for a plain sentence only what the parser leaves as it is', async () => {
  expect(isPlainSentence("I'll read the tests first: 3 of them fail.")).toBe(true)
  const plain = fc
    .array(fc.constantFrom(...PIECES), { maxLength: 6 })
    .chain((pieces) => fc.constantFrom('', 'a', 'a ').map((start) => start + pieces.join('')))
    .filter(isPlainSentence)
  await fc.assert(
    fc.property(plain, (text) => {
      const parsed = createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text)
      expect(renderToStaticMarkup(parsed)).toBe(renderToStaticMarkup(createElement('p', {}, text)))
    }),
    { seed: 3, numRuns: 600 },
  )
})
