import { describe, expect, it } from 'vitest'
import { describeProtection, parseConstraint } from '../../../src/shared/plan/constraints.ts'
import { KnownPaths } from '../../../src/shared/plan/known-paths.ts'
import { fallsUnder } from '../../../src/shared/plan/paths.ts'
import { protectedPaths } from '../../../src/shared/plan/protection.ts'
import { planSchema } from '../../../src/shared/plan/schema.ts'

const files = [
  'package.json',
  'web/package.json',
  '.env',
  'Makefile',
  'README.md',
  'vendor/a.c',
  'src/db/store.js',
  'src/db/schema.sql',
  'src/db/migrations/1.sql',
  'seeds/all.sql',
  'src/api/index.ts',
  'src/index.ts',
  'src/old.ts',
  'src/before.ts',
  'lib/node.js',
  'my docs/기록/a.md'.normalize('NFD'),
  'док/план.md',
  'app/(shop)/[id]/page.tsx',
  '{{name}}/setup.py',
  'test/a.js',
  'code/a.c',
  ...[1, 2, 3, 4, 5, 6].map((n) => `crates/${n}/mod.rs`),
]
const plan = planSchema.parse({
  tasks: [{ id: 'a', title: 'A', writes: ['src/new/route.ts', 'gen/**', 'src/db'] }],
})
const roots = ['/home/me/my shop', '~/my shop', 'C:\\Users\\me\\shop']
const known = new KnownPaths({ roots, files }, plan)
const store = ['src/db/store.js']

describe('a constraint', () => {
  it.each([
    ['do not touch src/db', ['src/db/**']],
    ['Don’t modify ./src/db/.', ['src/db/**']],
    [
      'never edit or delete package.json, .env or `vendor`',
      ['package.json', 'web/package.json', '.env', 'vendor/**'],
    ],
    ['No changes to src\\db please', ['src/db/**']],
    ['do not change any files under src/db; use src/store', ['src/db/**']],
    ["don't touch src/db, put it in src/store instead", ['src/db/**']],
    ['Add it to src/api without touching *.sql', ['**/*.sql']],
    ['leave the migrations folder alone', ['src/db/migrations/**']],
    ['Be brief. src/db is off limits.', ['src/db/**']],
    ['src/db must not be modified', ['src/db/**']],
    ['stay out of "my docs/기록"', ['my docs/기록/**']],
    ['do not touch the Makefile or the README', ['Makefile', 'README.md']],
    ['do not touch store.js', store],
    ['do not touch Store.JS!', store],
    ['do not touch db/store.js, thanks', store],
    ["do not touch 'store.js'.", store],
    ['do not touch the `store.js` file', store],
    ['do not touch **store.js**', store],
    ['do not touch 「store.js」。', store],
    ['Add a cache (but do not touch store.js).', store],
    ['store.js must not change.', store],
    ['do not touch store.js, src/index.ts is the place for it', store],
    ['do not touch CI/CD, tooling or store.js', store],
    ['do not touch /home/me/my shop/src/db/store.js', store],
    ['do not touch ~/my shop/src/db/store.js', store],
    ['do not touch "c:\\users\\me\\shop\\src\\db\\store.js"', store],
    ['do not touch C:/Users/me/shop/src/db/', ['src/db/**']],
    ['do not touch .\\package.json', ['package.json']],
    ['do not touch package.json in web', ['web/package.json']],
    ['do not touch store.js in this task', store],
    ['do not touch *.sql files under src/db', ['src/db/**/*.sql']],
    ['do not touch migrations/*.sql', ['**/migrations/*.sql']],
    ['do not touch src/{old,index}.ts,.env', ['src/{old,index}.ts', '.env']],
    ['Do not touch:\r\n- store.js\r\n- vendor\r\nBe brief.', [...store, 'vendor/**']],
    ['do not touch src/before.ts', ['src/before.ts']],
    ['do not touch план.md or my docs/기록', ['док/план.md', 'my docs/기록/**']],
    ['do not touch page.tsx', ['app/(shop)/[id]/page.tsx']],
    ['do not touch setup.py', ['??name??/setup.py']],
    ['store.js, src/old.ts are off limits', [...store, 'src/old.ts']],
    ['do not touch store.js to fix this', store],
    ['do not touch "store.js."', store],
    ['do not touch (store.js)', store],
    ['do not touch @src/db', ['src/db/**']],
    ['do not touch the code folder', ['code/**']],
    ['do not touch mod.rs', ['**/mod.rs']],
    ['do not touch route.ts or gen', ['src/new/route.ts', 'gen/**']],
    ['do not touch ./later/', ['later/**']],
  ])('"%s" protects %j', (text, protect) => {
    expect(parseConstraint(text, known)).toEqual({ text, protect, taskId: null })
    if (!text.includes('later'))
      expect(protect.filter((glob) => known.under(glob).length === 0)).toEqual([])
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
    'do not change the request/response format',
    'do not touch CI/CD',
    'do not change the Node.js version',
    'do not change the package.json scripts',
    'do not change the api',
    'do not change test names',
    'do not touch *.proto',
    'do not touch store.js in vendor/',
    'do not touch /store.js',
    'do not touch /home/me/other/src/db/store.js',
    'do not touch /home/me/my shop/missing.js',
    'do not touch ./../other',
    'do not touch https://example.com/store.js',
    'do not delete src/old.ts',
  ])('"%s" is advice', (text) => {
    expect(parseConstraint(text, known).protect).toEqual([])
  })

  it.each([
    ['do not touch store.js', 'Enforced on `src/db/store.js`.'],
    [
      'do not touch src/db or CI/CD',
      'Enforced on `src/db/**` (3 files). No file or folder matches `CI/CD`.',
    ],
    ['do not touch CI/CD', 'Advice, which is not enforced. No file or folder matches `CI/CD`.'],
    ['be brief', 'Advice, which is not enforced.'],
    ['do not touch ./later.ts', 'Enforced on `later.ts` (no such file yet).'],
  ])('"%s" is shown as: %s', (text, shown) => {
    expect(describeProtection(parseConstraint(text, known), known)).toBe(shown)
  })

  it('that an earlier release stored is shown as the gate treats it', () => {
    const stored = { text: 'do not touch store.js', protect: ['store.js'], taskId: null }
    expect(describeProtection(stored, known)).toBe(
      'Enforced on `store.js` (no such file yet). It does not protect `src/db/store.js`.',
    )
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
