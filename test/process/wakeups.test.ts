import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { createWakeups } from '../../src/main/process/wakeups.ts'
import { temporaryFolder } from '../support/repository.ts'

const NO_TICK = 3_600_000
const PAST_THE_BURST = 26

function watched() {
  const path = join(temporaryFolder(), 'output')
  writeFileSync(path, '')
  const wakeups = createWakeups([path], NO_TICK)
  onTestFinished(() => wakeups.close())
  return { path, wakeups }
}

it('still hears of a change after it has slowed a talkative job down', async () => {
  const { path, wakeups } = watched()
  for (let round = 0; round < PAST_THE_BURST; round++) {
    appendFileSync(path, 'line\n')
    await expect(wakeups.next()).resolves.toBeUndefined()
  }
})

it('gives the event loop a turn between two rounds of a burst', async () => {
  const { wakeups } = watched()
  let turned = false
  setImmediate(() => (turned = true))
  wakeups.wake()
  await wakeups.next()
  expect(turned).toBe(true)
})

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
