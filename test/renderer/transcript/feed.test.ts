import { describe, expect, it } from 'vitest'
import { createFeed, type Feed } from '../../../src/renderer/transcript/feed.ts'
import { hasEarlier, hasLater, MAX_EVENTS } from '../../../src/renderer/transcript/pages.ts'

/** A transcript in which event n is at cursor n. */
function transcript(length: number) {
  const file = { length, broken: false }
  const feed = createFeed(async ({ before, after, limit = 100 }) => {
    if (file.broken) throw new Error('The transcript is gone.')
    const end = after === undefined ? (before ?? file.length) : Math.min(file.length, after + limit)
    const start = after ?? Math.max(0, end - limit)
    const events = range(start, end).map((n) => ({ type: 'prose' as const, key: `${n}`, text: '' }))
    return { events, start, end, more: after !== undefined && end < file.length }
  })
  return { file, feed }
}

const range = (start: number, end: number) =>
  Array.from({ length: end - start }, (_, n) => start + n)
const pages = (feed: Feed) => feed.store.getState().pages
const held = (feed: Feed) => pages(feed).flatMap(({ events }) => events.map(({ key }) => +key))

describe('a transcript feed', () => {
  it('holds a bounded, unbroken tail however much is written', async () => {
    const { file, feed } = transcript(0)
    while (file.length < 100_000) {
      file.length += 100
      await feed.poll()
    }
    expect(held(feed)).toEqual(range(100_000 - MAX_EVENTS, 100_000))
  })

  it('skips to the end when it has fallen behind', async () => {
    const { file, feed } = transcript(10)
    await feed.poll()
    file.length = 50_000
    await feed.poll()
    expect(held(feed).at(-1)).toBe(49_999)
  })

  it('keeps the lines that a person is reading while the agent writes on', async () => {
    const { file, feed } = transcript(100)
    await feed.poll()
    feed.unfollow()
    while (file.length < 10_000) {
      file.length += 100
      await feed.poll()
    }
    expect(held(feed)).toEqual(range(0, MAX_EVENTS))
    expect(hasLater(pages(feed))).toBe(true)
    await feed.follow()
    expect(held(feed).at(-1)).toBe(9_999)
  })

  it('walks to the top and back without a gap or a repeat', async () => {
    const { feed } = transcript(5_000)
    await feed.poll()
    feed.unfollow()
    while (hasEarlier(pages(feed))) await Promise.all([feed.earlier(), feed.earlier()])
    expect(held(feed)).toEqual(range(0, MAX_EVENTS))
    while (hasLater(pages(feed))) await feed.later()
    expect(held(feed)).toEqual(range(5_000 - MAX_EVENTS, 5_000))
  })

  it('opens a match with the events on both sides of it', async () => {
    const { feed } = transcript(5_000)
    await feed.around(2_000)
    expect(held(feed)).toEqual(range(1_750, 2_250))
  })

  it('reports a failed read, keeps what it has, and recovers', async () => {
    const { file, feed } = transcript(3)
    await feed.poll()
    file.broken = true
    await feed.poll()
    expect(feed.store.getState().error).toBe('The transcript is gone.')
    expect(held(feed)).toEqual([0, 1, 2])
    file.broken = false
    await feed.poll()
    expect(feed.store.getState().error).toBeNull()
  })
})
