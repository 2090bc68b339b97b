import { describe, expect, it } from 'vitest'
import { parseConstraint } from '../../../src/shared/plan/constraints.ts'
import { fallsUnder } from '../../../src/shared/plan/paths.ts'
import { protectedPaths } from '../../../src/shared/plan/protection.ts'

describe('a constraint', () => {
  it.each([
    ['do not touch src/db', ['src/db/**']],
    ['Don’t modify ./src/db/.', ['src/db/**']],
    ['never edit or delete package.json, .env or `vendor`', ['package.json', '.env', 'vendor']],
    ['No changes to src\\db please', ['src/db/**']],
    ['do not change any files under src/db; use src/store', ['src/db/**']],
    ["don't touch src/db, put it in src/store instead", ['src/db/**']],
    ['Add it to src/api without touching *.sql', ['**/*.sql']],
    ['leave the migrations folder alone', ['**/migrations/**']],
    ['Be brief. src/db is off limits.', ['src/db/**']],
    ['src/db must not be modified', ['src/db/**']],
    ['stay out of "my docs/기록"', ['my docs/기록/**']],
    ['do not touch Makefile', ['Makefile']],
  ])('"%s" protects %j', (text, protect) => {
    expect(parseConstraint(text)).toEqual({ text, protect, taskId: null })
  })

  it.each([
    'put the parser in src/parse.ts',
    'do not add dependencies',
    "don't forget to update docs/api.md",
    'do not import from src/db',
    'do not change the exports of src/index.ts',
    "do not change src/index.ts's exports",
    'do not touch anything outside src/api',
    'do not touch src/db except src/db/migrations',
    'keep src/index.ts small',
    'do not touch ../other',
    'avoid lodash/fp',
    'avoid Node.js',
    'do not delete src/old.ts',
  ])('"%s" is advice', (text) => {
    expect(parseConstraint(text).protect).toEqual([])
  })
})

describe('real paths', () => {
  it('are reported with the glob that protects them', () => {
    expect(
      protectedPaths(['src/db/.env', 'src/dbx.ts', 'a/b.SQL'], ['src/db', '**/*.sql']),
    ).toEqual([
      { path: 'src/db/.env', glob: 'src/db' },
      { path: 'a/b.SQL', glob: '**/*.sql' },
    ])
    expect(protectedPaths(['a'], [])).toEqual([])
  })

  it.each([
    ['src/a/b.ts', 'src/', true],
    ['src/a/b.ts', 'src/*.ts', false],
    ['src/a/b.ts', 'src/**/*.{ts,tsx}', true],
    ['pkg/a/src/x.ts', 'pkg/*/src', true],
    ['srcs/b.ts', 'src', false],
    ['app/(shop)/[id]/page.tsx', 'app/(shop)/[id]', true],
    ['app/i/page.tsx', 'app/[id]', false],
    ['routes/$id/+page.ts', 'routes/$id/+page.ts', true],
    ['other.ts', '!a.ts', false],
    ['한 글.md'.normalize('NFD'), '한 글.md', true],
    ['.env', '.', true],
  ])('%s under %s is %s', (path, entry, expected) => {
    expect(fallsUnder(path, [entry])).toBe(expected)
  })
})
