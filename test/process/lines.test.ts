import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterAll, expect, it } from 'vitest'
import { linesAfter, linesBefore, readTail, type Line } from '../../src/main/process/lines.ts'
import { removeTemporaryFolders, temporaryFolder } from '../support/repository.ts'

afterAll(removeTemporaryFolders)
const texts = async (batches: AsyncIterable<Line[]>) =>
  (await Array.fromAsync(batches)).flat().map(({ text }) => text)

it('reads the same lines forward and backward, wherever the chunks fall', async () => {
  const path = join(temporaryFolder(), 'lines')
  const line = fc
    .tuple(fc.constantFrom('x', '語'), fc.constantFrom(0, 1, 7, 43_690, 131_071, 131_072, 140_000))
    .map(([letter, length]) => `${letter.repeat(length)}\n`)
  await fc.assert(
    fc.asyncProperty(
      fc.array(line, { maxLength: 6 }),
      fc.constantFrom('', 'part'),
      fc.boolean(),
      async (lines, rest, complete) => {
        writeFileSync(path, lines.join('') + rest)
        const expected = complete && rest ? [...lines, rest] : lines
        expect(await texts(linesAfter(path, 0, complete))).toEqual(expected)
        expect(await texts(linesBefore(path, Infinity, complete))).toEqual(expected.toReversed())
      },
    ),
    { seed: 1, numRuns: 80 },
  )
})

it('never starts a tail inside a character', async () => {
  const path = join(temporaryFolder(), 'text')
  writeFileSync(path, '語語語')
  expect(readTail(path, 7)).toEqual({ text: '語語', truncated: true })
})
