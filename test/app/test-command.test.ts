import { hash } from 'node:crypto'
import { expect, it } from 'vitest'
import { hasConsent } from '../../src/main/app/preflight.ts'
import { openDatabase } from '../../src/main/store/database.ts'
import { APP_MIGRATIONS } from '../../src/main/store/migrations.ts'
import { openStore } from '../../src/main/store/store.ts'
import { NO_COMMANDS } from '../../src/shared/views/repository.ts'
import { planOf, setUpApp } from '../support/app.ts'
import { createRepository } from '../support/repository.ts'

it('keeps a consent of 0.1.0, but not for a command that it did not cover', () => {
  const store = openStore(openDatabase(':memory:', APP_MIGRATIONS), Date.now)
  const consents = [hash('sha256', '[[],["npm test"],[],[],[]]')]
  store.repositories.put({ id: 'shop', usedAt: 0, consents })
  const commands = { ...NO_COMMANDS, checks: ['npm test'] }

  expect(hasConsent(store, 'shop', commands)).toBe(true)
  expect(hasConsent(store, 'shop', { ...commands, testCommand: 't {files}' })).toBe(false)
  expect(hasConsent(store, 'shop', { ...NO_COMMANDS, format: 'f' })).toBe(false)
})

it('drops a proposed test command with the checks, and keeps one that was named', async () => {
  const world = await setUpApp({ repo: createRepository({ 'go.mod': '' }) })
  const started = async (commands = {}) => {
    const settings = { requireReview: true }
    const run = await world.start(planOf('a'), { checks: [], commands, settings })
    return (await run.get()).commands.testCommand
  }

  expect(await started()).toBeNull()
  await expect(started({ testCommand: 'go test' })).rejects.toThrow('must hold {files}')
  world.repo.write({ 'downbeat.json': '{"testCommand": "t {files}"}' })
  expect(await started()).toBe('t {files}')
})
