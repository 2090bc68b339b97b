import { useRef, type DOMAttributes } from 'react'
import type { Feed } from './feed.ts'
import { hasEarlier, hasLater } from './pages.ts'

/** How close to an end of the list, in pixels, the next page is read. */
const READ_AHEAD = 600
const AT_END = 24
const UP_KEYS = new Set(['ArrowUp', 'PageUp', 'Home'])

const distanceToEnd = (list: Element): number =>
  list.scrollHeight - list.scrollTop - list.clientHeight

/**
 * Handlers for the list's scroller. Following stops on what the person does, not on the scroll
 * position, which also moves whenever rows arrive or are dropped.
 */
export function useFollow(feed: Feed): DOMAttributes<HTMLElement> {
  const headingDown = useRef(false)
  const reading = useRef(false)

  function readAhead(list: Element): void {
    const { pages, following } = feed.store.getState()
    if (following || reading.current) return
    const nearEnd = distanceToEnd(list) < READ_AHEAD
    const nearTop = list.scrollTop < READ_AHEAD
    // A list so short that it is near both ends is read in one direction, or it would never rest.
    const down = nearTop && nearEnd ? headingDown.current : nearEnd
    if (down ? !hasLater(pages) : !nearTop || !hasEarlier(pages)) return
    reading.current = true
    void (down ? feed.later() : feed.earlier()).then(() => (reading.current = false))
  }

  function head(list: Element, down: boolean): void {
    headingDown.current = down
    if (!down && (list.scrollTop > 0 || hasEarlier(feed.store.getState().pages))) feed.unfollow()
    readAhead(list)
  }

  return {
    onWheel: ({ currentTarget, deltaY }) => deltaY !== 0 && head(currentTarget, deltaY > 0),
    onKeyDown({ currentTarget, key }) {
      if (key === 'End') void feed.follow()
      else head(currentTarget, !UP_KEYS.has(key) && key !== 'Tab' && key !== 'Enter')
    },
    onPointerDown({ currentTarget, target }) {
      head(currentTarget, false)
      // The scroller itself is hit only on its scrollbar, which may be dragged back to the end.
      headingDown.current = target === currentTarget
    },
    onScroll: ({ currentTarget }) => readAhead(currentTarget),
    onScrollEnd({ currentTarget }) {
      const { pages, following } = feed.store.getState()
      const atEnd = distanceToEnd(currentTarget) < AT_END && !hasLater(pages)
      if (atEnd && headingDown.current && !following) void feed.follow()
    },
  }
}
