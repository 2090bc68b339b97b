import { beforeEach, expect, it, vi } from 'vitest'
import type { Database } from '../../src/main/store/database.ts'
import { identify } from '../../src/main/process/identity.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'

// test/cli/real-disk.test.ts fills a real disk, on Linux. This changes what the system reports, and has SQLite refuse to write.
const disk = vi.hoisted(() => ({ nearlyFull: false, database: undefined as Database | undefined }))

vi.mock(import('node:fs'), async (original) => {
  const fs = await original()
  const statfsSync = (path: string) =>
    Object.assign(fs.statfsSync(path), disk.nearlyFull ? { bavail: 1 } : {})
  return { ...fs, statfsSync: statfsSync as typeof fs.statfsSync }
})

vi.mock(import('../../src/main/store/database.ts'), async (original) => {
  const { openDatabase } = await original()
  return {
    openDatabase: (...args: Parameters<typeof openDatabase>) =>
      (disk.database = openDatabase(...args)),
  }
})

const refuseWrites = (refuse: boolean) => disk.database?.pragma(`query_only = ${refuse}`)

beforeEach(() => void (disk.nearlyFull = false))

it('pauses a run while there is still room to say so, and goes on in the same session', async () => {
  const world = await setUpApp({ rules: [forTask('a', [gate().step], [write('a.txt')])] })
  const run = await world.start(planOf('a'))
  await expect.poll(() => world.calls()).toHaveLength(1)

  disk.nearlyFull = true
  expect(await run.settled()).toMatchObject({
    status: 'paused',
    notices: [{ title: 'The disk is full.', detail: expect.stringContaining(world.home) }],
  })
  expect(identify(world.calls()[0]!.pid)).toBeNull()

  disk.nearlyFull = false
  await world.app.call('run.resume', { runId: run.runId })
  expect(await run.settled()).toMatchObject({ status: 'done', tasks: [{ attempt: 1 }] })
  expect(world.calls()[1]?.resumed).toBe(true)
})

it('says that progress cannot be saved, and loses no call and no slot to it', async () => {
  const held = gate()
  const world = await setUpApp({ rules: [forTask('a', [held.step, write('a.txt')])] })
  const run = await world.start(planOf('a', 'b'), {
    checks: [`if [ -e b.txt ]; then ${held.shell}; fi`],
  })
  await expect.poll(() => world.calls()).toHaveLength(2)
  await held.reached()

  refuseWrites(true)
  held.open()
  const { notices } = await run.until(({ status }) => status === 'paused')
  expect(notices[0]?.detail).toContain('Progress could not be saved')
  await expect.poll(() => world.calls('a')[0]?.ending).toBe('done')

  refuseWrites(false)
  const done = await run.until(({ status }) => status === 'done')
  expect(done.tasks.map(({ attempt }) => attempt)).toEqual([1, 1])
  expect(world.calls()).toHaveLength(2)
})
