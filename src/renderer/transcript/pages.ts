import type { TranscriptWindow } from '../../shared/transcript.ts'

/** The most events that the console holds of one transcript. The rest stays on disk. */
export const MAX_EVENTS = 1500

/** Adjoining windows of a transcript, oldest first. Only whole ones are dropped, so cursors stay true. */
export type Pages = readonly TranscriptWindow[]

export function countEvents(pages: Pages): number {
  return pages.reduce((sum, page) => sum + page.events.length, 0)
}

export function hasEarlier(pages: Pages): boolean {
  return (pages[0]?.start ?? 0) > 0
}

export function hasLater(pages: Pages): boolean {
  return pages.at(-1)?.more ?? false
}

/** Adds the next window, and forgets the oldest ones that no longer fit. */
export function appendPage(pages: Pages, page: TranscriptWindow): Pages {
  const last = pages.at(-1)
  if (last && page.events.length === 0) {
    const unchanged = page.end === last.end && page.more === last.more
    return unchanged ? pages : pages.with(-1, { ...last, end: page.end, more: page.more })
  }
  return fitting([...pages, page].reverse()).reverse()
}

/** Adds the previous window, and forgets the newest ones that no longer fit. */
export function prependPage(pages: Pages, page: TranscriptWindow): Pages {
  const kept = fitting([page, ...pages])
  return kept.length > pages.length ? kept : detach(kept)
}

/** Notes that the transcript goes on past these pages. */
export function detach(pages: Pages): Pages {
  const last = pages.at(-1)
  return last ? pages.with(-1, { ...last, more: true }) : pages
}

function fitting(pages: TranscriptWindow[]): TranscriptWindow[] {
  let total = 0
  return pages.filter((page, index) => (total += page.events.length) <= MAX_EVENTS || index === 0)
}
