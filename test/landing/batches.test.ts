import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import {
  afterFailure,
  isSoleSuspect,
  largestBatch,
  nextBatch,
  type Waiting,
} from '../../src/main/landing/batches.ts'

const ids = (tasks: Waiting[]) => tasks.map(({ id }) => id).join('')
const situation = { head: '', taken: new Set<string>(), most: Infinity }

/** Empties a queue in which a batch fails if it holds a bad task, or if its run is the flaky one. */
function drain(names: string, bad: string, { named = '', flakyRun = -1 } = {}) {
  let queue: Waiting[] = names.split('').map((id) => ({ id }))
  const outcome = { runs: [] as string[], landed: '', returned: '' }
  while (queue.length > 0) {
    const head = outcome.landed
    const batch = nextBatch(queue, { ...situation, head })
    const checkId = String(outcome.runs.push(ids(batch)))
    const fails = batch.some(({ id }) => bad.includes(id)) || Number(checkId) === flakyRun
    if (fails && !(batch.length === 1 && isSoleSuspect(queue, batch[0]!))) {
      const found = afterFailure(queue, batch, ({ id }) => named.includes(id))
      for (const task of found.cleared) task.suspicion = undefined
      for (const task of found.suspects)
        task.suspicion = { head, named: found.named, failure: { checkId } }
      continue
    }
    outcome[fails ? 'returned' : 'landed'] += ids(batch)
    queue = queue.filter((task) => !batch.includes(task))
    if (outcome.runs.length > 5 * names.length) throw new Error('The queue does not empty.')
  }
  return outcome
}

it('halves a batch that fails, and lands each half that passes', () => {
  expect(drain('abcdefgh', 'f').runs).toEqual(['abcdefgh', 'abcd', 'ef', 'e', 'f', 'gh'])
})

it('lets the others go first where the output names a task, or one has failed by itself', () => {
  expect(drain('abcdefgh', 'f', { named: 'f' }).runs).toEqual(['abcdefgh', 'abcdegh', 'f'])
  expect(drain('abcd', 'a').runs).toEqual(['abcd', 'ab', 'a', 'bcd', 'a'])
})

it('returns exactly the tasks that fail, whatever the output names', async () => {
  const some = fc.subarray('abcdefghijkl'.split('')).map((letters) => letters.join(''))
  const sorted = (letters: string) => letters.split('').sort().join('')
  await fc.assert(
    fc.property(some, some, (bad, named) => {
      const { landed, returned } = drain('abcdefghijkl', bad, { named })
      expect([sorted(returned), sorted(landed + returned)]).toEqual([bad, 'abcdefghijkl'])
    }),
    { seed: 1, numRuns: 500 },
  )
})

it('returns nobody for one flaky run', () => {
  for (const names of ['a', 'ab', 'abcdefg'])
    expect(drain(names, '', { named: 'b', flakyRun: 1 }).returned).toBe('')
})

it('makes the same batch after a restart, and stacks only fellow suspects on a suspect', () => {
  const begun = [{ id: 'a' }, { id: 'b', batch: 't' }, { id: 'c', batch: 't' }]
  expect(ids(nextBatch(begun, situation))).toBe('bc')
  const suspicion = { head: '', named: false, failure: { checkId: '1' } }
  const queue = [{ id: 'a', suspicion }, { id: 'b', suspicion }, { id: 'c' }]
  expect(ids(nextBatch(queue, { ...situation, taken: new Set('a') }))).toBe('b')
  expect(ids(nextBatch(queue, { ...situation, taken: new Set('ab') }))).toBe('')
})

it('makes batches smaller the more often tasks fail', () => {
  expect([0, 1, 6, 30].map((failed) => largestBatch({ judged: 30, failed }))).toEqual([
    Infinity,
    24,
    4,
    2,
  ])
})
