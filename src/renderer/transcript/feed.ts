import { createStore, type StoreApi } from 'zustand/vanilla'
import type { TranscriptQuery, TranscriptWindow } from '../../shared/transcript.ts'
import {
  appendPage,
  countEvents,
  detach,
  hasEarlier,
  hasLater,
  MAX_EVENTS,
  prependPage,
  type Pages,
} from './pages.ts'

const PAGE = 250

export interface FeedState {
  /** Empty until the first read. */
  pages: Pages
  /** Whether the view keeps to the newest event. */
  following: boolean
  error: string | null
}

/** A moving window on one transcript. */
export interface Feed {
  store: StoreApi<FeedState>
  /** Reads what was written since the last read. */
  poll: () => Promise<void>
  earlier: () => Promise<void>
  later: () => Promise<void>
  /** Moves the window to a search match. */
  around: (cursor: number) => Promise<void>
  /** Moves the window to the end, and keeps it there. */
  follow: () => Promise<void>
  unfollow: () => void
}

export function createFeed(read: (query: TranscriptQuery) => Promise<TranscriptWindow>): Feed {
  const store = createStore<FeedState>(() => ({ pages: [], following: true, error: null }))
  let queue = Promise.resolve()

  /** One move at a time, because each starts from the cursors that the last one left. */
  function move(next: (pages: Pages) => Promise<Pages>): Promise<void> {
    queue = queue.then(async () => {
      try {
        const pages = await next(store.getState().pages)
        const state = store.getState()
        if (pages !== state.pages || state.error) store.setState({ pages, error: null })
      } catch (error) {
        store.setState({ error: error instanceof Error ? error.message : String(error) })
      }
    })
    return queue
  }

  const tail = async (): Promise<Pages> => [await read({ limit: PAGE })]

  async function catchUp(pages: Pages): Promise<Pages> {
    const last = pages.at(-1)
    if (!last) return tail()
    if (last.more) return store.getState().following ? tail() : pages
    const page = await read({ after: last.end, limit: PAGE })
    if (store.getState().following) return page.more ? tail() : appendPage(pages, page)
    // Making room would drop the very lines that the person is reading.
    const full = countEvents(pages) + page.events.length > MAX_EVENTS
    return full ? detach(pages) : appendPage(pages, page)
  }

  return {
    store,
    poll: () => move(catchUp),
    earlier: () =>
      move(async (pages) =>
        hasEarlier(pages)
          ? prependPage(pages, await read({ before: pages[0]?.start, limit: PAGE }))
          : pages,
      ),
    later: () =>
      move(async (pages) =>
        hasLater(pages)
          ? appendPage(pages, await read({ after: pages.at(-1)?.end, limit: PAGE }))
          : pages,
      ),
    around(cursor) {
      store.setState({ following: false })
      return move(() =>
        Promise.all([read({ before: cursor, limit: PAGE }), read({ after: cursor, limit: PAGE })]),
      )
    },
    follow() {
      store.setState({ following: true })
      return move(catchUp)
    },
    unfollow: () => store.setState({ following: false }),
  }
}
