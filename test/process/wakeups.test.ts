import { expect, it } from 'vitest'
import { createWakeups } from '../../src/main/process/wakeups.ts'
import { temporaryFolder } from '../support/repository.ts'

const watchers = () =>
  process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap').length

it('leaves no watcher to keep the process alive, also when closed in the pause after a burst', async () => {
  const before = watchers()
  const wakeups = createWakeups([temporaryFolder()], 60_000)
  for (let round = 0; round < 22; round++) {
    wakeups.wake()
    await wakeups.next()
  }
  wakeups.wake()
  const paused = wakeups.next()
  await new Promise(setImmediate)
  wakeups.close()
  await paused
  await expect.poll(watchers, { timeout: 5000 }).toBeLessThanOrEqual(before)
})
