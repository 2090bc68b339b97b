import { useVirtualizer } from '@tanstack/react-virtual'
import { useCallback, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import type { ReactNode } from 'react'
import { cx } from '../ui/cx.ts'
import type { Feed } from './feed.ts'
import { RowView } from './row-view.tsx'
import { rowHolds, type Row } from './rows.ts'
import { useFollow } from './use-follow.ts'

interface RowListProps {
  feed: Feed
  rows: Row[]
  live: boolean
  following: boolean
  /** The event that a search has reached. A new object scrolls to it again. */
  match: { key: string } | null
}

export function RowList({ feed, rows, live, following, match }: RowListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const handlers = useFollow(feed)
  // Held here because a row is unmounted when it is scrolled out of sight.
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map())
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => 30,
    anchorTo: 'end',
    overscan: 4,
    paddingEnd: 8,
  })

  const room = list.scrollRect?.height
  useLayoutEffect(() => {
    if (following) list.scrollToEnd()
  }, [following, list, room, rows])

  const showMatch = useEffectEvent((key: string) => {
    const index = rows.findIndex((row) => rowHolds(row, key))
    if (index >= 0) list.scrollToIndex(index, { align: 'center' })
  })
  useLayoutEffect(() => {
    if (match) showMatch(match.key)
  }, [match])

  const disclosure = {
    opened,
    matchKey: match?.key ?? null,
    setOpen: (key: string, open: boolean) => setOpened(new Map(opened).set(key, open)),
  }
  return (
    <div
      ref={scroller}
      role="log"
      aria-label="Transcript"
      aria-live="off"
      tabIndex={0}
      className="min-h-0 flex-1 overflow-y-auto -outline-offset-2 contain-strict [overflow-anchor:none]"
      {...handlers}
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => {
          const row = rows[index]
          if (!row) return null
          const found = rowHolds(row, disclosure.matchKey)
          return (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              aria-current={found || undefined}
              className={cx(
                'absolute inset-x-0 px-4',
                found && 'bg-card shadow-[inset_2px_0_var(--accent)]',
              )}
              style={{ top: start }}
            >
              <RowView row={row} live={live} disclosure={disclosure} />
            </div>
          )
        })}
      </div>
    </div>
  )
}
