import { useVirtualizer, type VirtualItem } from '@tanstack/react-virtual'
import { useEffect, useId, useRef, type ComponentProps, type KeyboardEvent } from 'react'

interface ListboxOptions {
  count: number
  /** The row that the keyboard is on, or -1. */
  active: number
  heightOf: (index: number) => number
  /** False for a row that the keyboard passes over, such as a heading. */
  canRestOn?: (index: number) => boolean
  onMove: (index: number) => void
}

interface Listbox {
  /** For the scrolling element, which holds the focus for all of its rows. */
  scroller: ComponentProps<'div'>
  height: number
  items: VirtualItem[]
  idOf: (index: number) => string
}

const STEPS: Partial<Record<string, number>> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
}

/** A list of any length that draws only the rows in sight, and is walked with the arrow keys. */
export function useListbox(options: ListboxOptions): Listbox {
  const { count, active, heightOf, canRestOn = () => true, onMove } = options
  const ref = useRef<HTMLDivElement>(null)
  const id = useId()
  const list = useVirtualizer({
    count,
    getScrollElement: () => ref.current,
    estimateSize: heightOf,
    overscan: 6,
    scrollPaddingStart: 32,
  })
  // Rows of different heights change places when the list grows.
  useEffect(() => list.measure(), [list, count])
  useEffect(() => {
    if (active >= 0) list.scrollToIndex(active)
  }, [list, active])

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key]
    if (step === undefined) return
    event.preventDefault()
    const stops = Array.from({ length: count }, (_, index) => index).filter(canRestOn)
    const next = stops[Math.min(stops.length - 1, Math.max(0, stops.indexOf(active) + step))]
    if (next !== undefined) onMove(next)
  }

  const items = list.getVirtualItems()
  const idOf = (index: number): string => `${id}-${index}`
  const drawn = items.some((item) => item.index === active)
  return {
    scroller: {
      ref,
      tabIndex: 0,
      'aria-activedescendant': drawn ? idOf(active) : undefined,
      onKeyDown,
    },
    height: list.getTotalSize(),
    items,
    idOf,
  }
}
