import { expect, it } from 'vitest'
import { openDatabase } from '../../src/main/store/database.ts'
import { APP_MIGRATIONS } from '../../src/main/store/migrations.ts'
import { openStore } from '../../src/main/store/store.ts'
import { temporaryFile } from '../engine/harness.ts'

it('keeps the pull request that an earlier version knew only from the last delivery', () => {
  const file = temporaryFile()
  const before = openDatabase(file, APP_MIGRATIONS.slice(0, 3))
  const url = 'https://example.com/pull/1'
  const deliveries = {
    proposed: { url, head: 'abc' },
    merged: { url: null, head: 'def' },
    neither: null,
  }
  for (const [id, delivery] of Object.entries(deliveries)) {
    before.prepare("INSERT INTO run_index VALUES (?, 1, 1, '{}')").run(id)
    before.prepare('INSERT INTO runs VALUES (?, ?, ?)').run(id, id, JSON.stringify({ delivery }))
  }
  before.close()

  const after = openDatabase(file, APP_MIGRATIONS)
  expect(openStore(after, Date.now).pullRequests.all()).toMatchObject([
    { id: 'proposed', url, pushed: 'abc', following: null },
  ])
  after.close()
})
