import { afterEach, describe, expect, it, vi } from 'vitest'
import { readStartTime } from '../../src/main/runs/queue/start-time.ts'
import { queuesOf } from '../../src/shared/views/queue.ts'

afterEach(() => vi.unstubAllEnvs())

describe('a time to start at', () => {
  // A Saturday evening in Berlin. The clocks go forward that night.
  const now = Date.parse('2027-03-27T19:30:00+01:00')
  const read = (text: string) => {
    vi.stubEnv('TZ', 'Europe/Berlin')
    return readStartTime(text, now)
  }

  it.each([
    ['22:00', '2027-03-27T22:00:00+01:00'],
    ['18:00', '2027-03-28T18:00:00+02:00'],
    [' at  11pm ', '2027-03-27T23:00:00+01:00'],
    ['tomorrow 6am', '2027-03-28T06:00:00+02:00'],
    ['monday 9:00', '2027-03-29T09:00:00+02:00'],
    ['in 2 hours', '2027-03-27T21:30:00+01:00'],
    ['in 12 hours', '2027-03-28T08:30:00+02:00'],
    ['midnight', '2027-03-28T00:00:00+01:00'],
    ['2027-04-01 22:00', '2027-04-01T22:00:00+02:00'],
    ['2027-04-01T22:00:00.000Z', '2027-04-01T22:00:00Z'],
  ])('reads "%s" as %s', async (text, instant) => {
    expect(new Date(await read(text))).toEqual(new Date(instant))
  })

  it.each([
    ['', 'cannot be read'],
    ['teatime', 'cannot be read'],
    ['25:00', 'cannot be read'],
    ['18:00 or so', 'cannot be read'],
    ['18:00-19:00', 'cannot be read'],
    ['2027-02-30 10:00', 'cannot be read'],
    ['3/4/2028 10:00', 'either way round'],
    ['yesterday 18:00', 'Fri 26 Mar at 18:00, which has passed'],
    ['2020-01-01 10:00', 'has passed'],
  ])('refuses "%s"', async (text, words) => {
    await expect(read(text)).rejects.toThrow(words)
  })
})

it('lists each queue by time, with the followers of a run straight after it', () => {
  const entry = (
    id: string,
    rank: number,
    after: string | null,
    at: number | null,
    repo = 'r',
  ) => ({
    id,
    repo,
    queued: {
      after: after ? { id: after, title: after } : null,
      at,
      rank,
      outlook: 'starts' as const,
    },
  })
  const queues = queuesOf([
    entry('late', 1, null, 20),
    entry('follower', 2, 'early', null),
    entry('early', 3, null, 10),
    entry('next', 4, 'running', null),
    entry('elsewhere', 5, null, 5, 's'),
    { id: 'running', repo: 'r', queued: null },
  ])
  expect(queues.get('r')?.map(({ id }) => id)).toEqual(['next', 'early', 'follower', 'late'])
  expect(queues.get('s')?.map(({ id }) => id)).toEqual(['elsewhere'])
})
