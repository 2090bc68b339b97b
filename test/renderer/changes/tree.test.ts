import { describe, expect, it } from 'vitest'
import { toTree, visibleRows, type TreeRow } from '../../../src/renderer/changes/tree.ts'
import type { ChangedFile } from '../../../src/shared/views/changes.ts'

const tree = (...paths: string[]) => toTree(paths.map((path) => ({ path }) as ChangedFile))
const drawn = (rows: TreeRow[]) => rows.map((row) => '  '.repeat(row.depth) + row.name)

describe('the tree of changed files', () => {
  it('lists folders first, counts numbers as numbers, and joins lone folders', () => {
    expect(drawn(tree('a.md', 'src/x/y/f10.ts', 'src/x/y/f2.ts', 'src/b.ts'))).toEqual([
      'src',
      '  x/y',
      '    f2.ts',
      '    f10.ts',
      '  b.ts',
      'a.md',
    ])
  })

  it('hides what is in a closed folder and nothing that only shares its prefix', () => {
    const rows = visibleRows(tree('src/a/b.ts', 'src/c.ts', 'src2/d.ts'), new Set(['src/']))
    expect(drawn(rows)).toEqual(['src', 'src2', '  d.ts'])
  })

  it('keeps a deleted file apart from the folder that took its name', () => {
    expect(tree('docs', 'docs/a.md').map((row) => row.path)).toEqual(['docs/', 'docs/a.md', 'docs'])
  })
})
