import { join } from 'node:path'
import { describe, expect, it } from 'vitest'

import { specFromFile, specFromText, specTitle } from '../../src/main/planning/spec.ts'
import { scratch, scratchFile } from './scratch.ts'

describe('a spec', () => {
  it.each(['utf8', 'utf16le'] as const)('reads the same from Windows, in %s', (encoding) => {
    const file = scratchFile('spec.md', Buffer.from('\uFEFF\r\n# 批量\r\n\r\nText\r\n', encoding))
    expect(specFromFile(file)).toBe('# 批量\n\nText')
  })

  it('is refused in an old code page, rather than read with letters missing', () => {
    const file = scratchFile('spec.md', Buffer.from('# Menu\r\n\r\nCafé\r\n', 'latin1'))
    expect(() => specFromFile(file)).toThrow('is not UTF-8, from line 3')
    expect(specFromFile(scratchFile('spec.md', 'Draw \uFFFD well'))).toBe('Draw \uFFFD well')
  })

  it('may be 1 MB and no more', () => {
    expect(specFromText('x'.repeat(2 ** 20))).toHaveLength(2 ** 20)
    expect(() => specFromText('é'.repeat(2 ** 19 + 1))).toThrow('limit of 1 MB')
    expect(() => specFromFile(scratchFile('big.md', 'x'.repeat(2 ** 20 + 1)))).toThrow(
      'limit of 1 MB',
    )
  })

  it('is refused when empty, missing, a folder or not text', () => {
    expect(() => specFromText('\uFEFF \r\n')).toThrow('empty')
    expect(() => specFromFile(join(scratch(), 'none.md'))).toThrow('no file at')
    expect(() => specFromFile(scratch())).toThrow('is not a file')
    expect(() => specFromFile(scratchFile('spec.docx', 'PK\x03\x04\0\0'))).toThrow(
      'not a text file',
    )
  })

  it.each([
    ['# Feature Specification: **Batch** `ops` #\ntext', 'Batch ops'],
    ['---\ntitle: "Dark mode"\n---\n# Other', 'Dark mode'],
    ['---\nstatus: draft\n---\n<!-- a\nnote -->\n\n## Port to C#', 'Port to C#'],
    ['word '.repeat(40), `${'word '.repeat(14).trim()}…`],
    ['???', 'Untitled run'],
  ])('%j has the title %j', (spec, title) => {
    expect(specTitle(spec)).toBe(title)
  })
})
