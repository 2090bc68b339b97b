// A data folder is full of absolute paths, so it is kept with a placeholder for its place on disk.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'

const PLACE = '/fixture'
const DATABASE = 'home/downbeat.db'

type Entry = { folder: true } | { text: string } | { base64: string }

/** `elsewhere` maps other paths of the writing machine to what stands in for them. */
export function pack(root: string, file: string, elsewhere: Record<string, string>): void {
  const places = Object.entries({ [root]: PLACE, ...elsewhere })
  const scrub = (text: string) =>
    places.reduce((rest, [from, to]) => rest.replaceAll(from, to), text)
  for (const [from, to] of places) relocateDatabase(join(root, DATABASE), from, to)
  const entries: Record<string, Entry> = {}
  for (const found of readdirSync(root, { recursive: true, withFileTypes: true })) {
    const path = join(found.parentPath, found.name)
    const bytes = found.isFile() ? readFileSync(path) : null
    const isText =
      bytes !== null && Buffer.from(bytes.toString()).equals(bytes) && !bytes.includes(0)
    entries[relative(root, path)] =
      bytes === null
        ? { folder: true }
        : isText
          ? { text: scrub(bytes.toString()) }
          : { base64: bytes.toString('base64') }
  }
  writeFileSync(file, gzipSync(JSON.stringify(entries), { level: 9 }))
}

export function unpack(file: string, root: string): void {
  const entries: Record<string, Entry> = JSON.parse(gunzipSync(readFileSync(file)).toString())
  for (const [name, entry] of Object.entries(entries)) {
    const path = join(root, name)
    mkdirSync('folder' in entry ? path : dirname(path), { recursive: true })
    if ('text' in entry) writeFileSync(path, entry.text.replaceAll(PLACE, root))
    if ('base64' in entry) writeFileSync(path, Buffer.from(entry.base64, 'base64'))
  }
  relocateDatabase(join(root, DATABASE), PLACE, root)
}

/** Knows no table, so that it works on the database of any version, before any migration. */
function relocateDatabase(file: string, from: string, to: string): void {
  const database = new Sqlite(file)
  const columns = database
    .prepare<[], { owner: string; name: string }>(
      `SELECT t.name AS owner, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
       WHERE t.type = 'table' AND c.type = 'TEXT'`,
    )
    .all()
  for (const { owner, name } of columns) {
    database
      .prepare(
        `UPDATE "${owner}" SET "${name}" = replace("${name}", :from, :to) WHERE instr("${name}", :from)`,
      )
      .run({ from, to })
  }
  database.exec('VACUUM')
  database.close()
}
