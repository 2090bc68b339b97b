import { join } from 'node:path'
import { afterAll, expect, it } from 'vitest'
import { connect } from '../../src/main/store/connection.ts'
import { openDatabase } from '../../src/main/store/database.ts'
import { APP_MIGRATIONS } from '../../src/main/store/migrations.ts'
import { openRunIndex, type StoredSummary } from '../../src/main/store/run-index.ts'
import { runSummarySchema } from '../../src/shared/views/run.ts'
import { removeTemporaryFolders, temporaryFolder } from '../support/repository.ts'

afterAll(removeTemporaryFolders)

const summary = (id: string, title: string): StoredSummary =>
  runSummarySchema.parse({
    id,
    title,
    repo: '/repo',
    repoName: 'repo',
    status: 'done',
    headline: '',
    settled: true,
    attention: null,
    createdAt: 0,
    endedAt: 1,
    archived: false,
    revision: 0,
  })

it('parses a summary once, and again after any change, even to a revision that was rolled back', () => {
  const database = openDatabase(join(temporaryFolder(), 'downbeat.db'), APP_MIGRATIONS)
  const index = openRunIndex(connect(database), () => {})
  index.add(summary('a', 'First'), '')
  const [first] = index.all()
  expect(index.all()[0]).toBe(first)
  expect(index.get('a')).toBe(first)

  index.touch('a')
  expect(index.get('a')).toEqual({ ...first, revision: 2 })

  database.exec('BEGIN')
  index.update(summary('a', 'Undone'))
  expect(index.get('a')).toMatchObject({ title: 'Undone', revision: 3 })
  database.exec('ROLLBACK')
  index.update(summary('a', 'Kept'))
  expect(index.get('a')).toMatchObject({ title: 'Kept', revision: 3 })
  database.close()
})
