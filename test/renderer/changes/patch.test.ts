import { describe, expect, it } from 'vitest'
import { lineAt, linesOf, locate, parsePatch } from '../../../src/renderer/changes/patch.ts'
import { visiblePath } from '../../../src/renderer/changes/visible-path.ts'
import type { ChangedFile } from '../../../src/shared/views/changes.ts'

const file = { path: 'a.ts', fingerprint: '1', notes: [] as string[] } as ChangedFile
const HEADER = 'diff --git a/a.ts b/a.ts\nindex 1111111..2222222 100644\n--- a/a.ts\n+++ b/a.ts\n'
const parse = (hunks: string) => parsePatch(file, HEADER + hunks)

const TWO_HUNKS = '@@ -1,2 +1,3 @@\n one\n-two\n+2\n+}\n@@ -20,2 +21,2 @@\n }\n-last\n+end\n'

describe('a patch', () => {
  it('numbers each line on its own side', () => {
    expect(linesOf(parse(TWO_HUNKS)).map((l) => `${l.side} ${l.line} ${l.quote}`)).toEqual([
      'new 1 one',
      'old 2 two',
      'new 2 2',
      'new 3 }',
      'new 21 }',
      'old 21 last',
      'new 22 end',
    ])
  })

  it('takes the old side of an unchanged line for the same line', () => {
    expect(lineAt(parse(TWO_HUNKS), 'old', 20)).toEqual({ side: 'new', line: 21, quote: '}' })
  })

  it('takes no other line with the same text for the line of a comment', () => {
    const lines = linesOf(parse(TWO_HUNKS))
    expect(locate(lines, { side: 'new', line: 21, quote: '}' })?.line).toBe(21)
    expect(locate(lines, { side: 'new', line: 18, quote: '}' })).toBeUndefined()
    expect(locate(lines, { side: 'new', line: 2, quote: 'two' })).toBeUndefined()
  })

  it('quotes the lines of a CRLF file as those of any other', () => {
    const diff = parse('@@ -1 +1 @@\n-a\r\n+b\r\n')
    expect(linesOf(diff).map((line) => line.quote)).toEqual(['a', 'b'])
  })

  it('draws a file that became a link as one change', () => {
    const diff = parse(`@@ -1,2 +0,0 @@\n-a\n-b\n${HEADER}@@ -0,0 +1 @@\n+target\n`)
    expect(linesOf(diff).map((l) => `${l.side} ${l.line} ${l.quote}`)).toEqual([
      'old 1 a',
      'old 2 b',
      'new 1 target',
    ])
  })

  it('gives a shape to escape codes and direction overrides', () => {
    const diff = parse('@@ -1 +1 @@\n-a\n+\x1b[31m\u202eשלום\tb\n')
    expect(linesOf(diff)[1]?.quote).toBe('␛[31m\ufffdשלום\tb')
    expect(visiblePath('a\nb\x07.ts')).toBe('a␊b␇.ts')
  })
})
