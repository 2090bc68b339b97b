import { expect, it, onTestFinished } from 'vitest'
import { openDatabase } from '../../src/main/store/database.ts'
import { APP_MIGRATIONS } from '../../src/main/store/migrations.ts'
import { openStore } from '../../src/main/store/store.ts'
import { temporaryFile } from '../engine/harness.ts'

it("lists a run's rows as they are after a rollback, another process's write and the run's deletion", () => {
  const file = temporaryFile()
  const open = () => {
    const database = openDatabase(file, APP_MIGRATIONS)
    onTestFinished(() => void database.close())
    database.exec("INSERT OR IGNORE INTO run_index VALUES ('run', 1, 1, '{}')")
    return openStore(database, Date.now)
  }
  const [store, other] = [open(), open()]
  const event = (id: string, text = id) => ({
    id,
    text,
    runId: 'run',
    taskId: null,
    at: 0,
    by: null,
  })
  const versions = new Set<string>()
  const texts = () => (
    versions.add(store.version()),
    store.events.of('run').map(({ text }) => text)
  )

  expect(texts()).toEqual([])
  for (const id of ['a', 'b', 'c']) store.events.put(event(id))
  store.events.put(event('a', 'A'))
  store.events.remove('b')
  expect(texts()).toEqual(['A', 'c'])
  const failing = () => {
    store.events.put(event('d'))
    expect(texts()).toEqual(['A', 'c', 'd'])
    throw new Error('No.')
  }
  expect(() => store.atomically(failing)).toThrow('No.')
  expect(texts()).toEqual(['A', 'c'])
  other.events.put(event('e'))
  expect(texts()).toEqual(['A', 'c', 'e'])
  store.index.remove('run')
  expect([texts(), versions.size]).toEqual([[], 6])
})
