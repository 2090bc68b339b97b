import { execFile } from 'node:child_process'
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import Sqlite from 'better-sqlite3'
import { expect, it } from 'vitest'
import { openDatabase } from '../../src/main/store/database.ts'
import { isSealed, seal } from '../../src/main/store/seal.ts'
import { InputError } from '../../src/shared/input-error.ts'
import { open, temporaryFile } from '../engine/harness.ts'

const FIRST = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')"
const backups = (file) => readdirSync(dirname(file)).filter((name) => name.endsWith('.backup'))

function expectRefusedUntouched(file, message, migrations?) {
  const before = readFileSync(file)
  expect(() => openDatabase(file, migrations)).toThrow(InputError)
  expect(() => openDatabase(file, migrations)).toThrow(message)
  expect(readFileSync(file).equals(before)).toBe(true)
}

it('syncs every commit to a write-ahead log, also when opened again', () => {
  const file = temporaryFile('my prøject/runs.db')
  for (const database of [open(file), open(file)]) {
    const settings = ['journal_mode', 'synchronous', 'foreign_keys', 'fullfsync'].map((name) =>
      database.pragma(name, { simple: true }),
    )
    expect(settings).toEqual(['wal', 2, 1, 1])
  }
})

it('backs up before it migrates, and only then', () => {
  const file = temporaryFile()
  openDatabase(file, [FIRST]).close()
  openDatabase(file, [FIRST]).close()
  expect(backups(file)).toEqual([])
  openDatabase(file, [FIRST, 'DROP TABLE notes']).close()
  expect(backups(file)).toHaveLength(1)
  const backup = openDatabase(join(dirname(file), backups(file)[0]), [FIRST])
  expect(backup.prepare('SELECT text FROM notes').pluck().all()).toEqual(['kept'])
  backup.close()
})

it('undoes the whole of a migration that fails', () => {
  const file = temporaryFile()
  openDatabase(file, [FIRST]).close()
  expect(() => openDatabase(file, [FIRST, 'DELETE FROM notes', 'nonsense'])).toThrow('syntax error')
  const database = openDatabase(file, [FIRST])
  expect(database.prepare('SELECT text FROM notes').pluck().all()).toEqual(['kept'])
  database.close()
})

it('leaves alone a database from a newer version', () => {
  const file = temporaryFile()
  openDatabase(file, [FIRST, 'CREATE TABLE later (x)']).close()
  expectRefusedUntouched(file, 'newer version', [FIRST])
})

it("leaves alone another program's database", () => {
  const file = temporaryFile()
  new Sqlite(file).exec(FIRST).close()
  expectRefusedUntouched(file, "another program's")
})

it.each([
  ['is not a database', () => Buffer.from('Dear diary, '.repeat(100))],
  ['is a single byte', () => Buffer.from('x')],
  ['was cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['has a page overwritten', (bytes) => bytes.fill(0xff, 4096 * 3, 4096 * 4)],
])('leaves alone a file that %s', (_name, damage) => {
  const file = temporaryFile()
  openDatabase(file).close()
  writeFileSync(file, damage(readFileSync(file)))
  expectRefusedUntouched(file, 'is damaged')
})

it('checks a sealed file again once anything has written to it', () => {
  const file = temporaryFile()
  openDatabase(file).close()
  // Far enough back for any file system's clock to tell the write below from this one.
  utimesSync(file, 0, 0)
  seal(file)
  expect(isSealed(file)).toBe(true)
  writeFileSync(file, readFileSync(file).fill(0xff, 4096 * 3, 4096 * 4))
  expectRefusedUntouched(file, 'is damaged')
})

it('is created once when several processes open it together', async () => {
  const file = temporaryFile()
  const module = new URL('../../src/main/store/database.ts', import.meta.url).href
  const script = `import(${JSON.stringify(module)}).then(({ openDatabase }) =>
    openDatabase(process.argv[1], [process.argv[2]]).exec("INSERT INTO notes VALUES ('mine')").close())`
  const options = { env: { ELECTRON_RUN_AS_NODE: '1' } }
  await Promise.all(
    [1, 2, 3, 4].map(() =>
      promisify(execFile)(process.execPath, ['-e', script, file, FIRST], options),
    ),
  )
  const database = openDatabase(file, [FIRST])
  expect(database.prepare('SELECT text FROM notes').pluck().all()).toEqual([
    'kept',
    'mine',
    'mine',
    'mine',
    'mine',
  ])
  database.close()
})
