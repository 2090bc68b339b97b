import { useLayoutEffect, useState, type RefObject } from 'react'

/** The position is rounded to this, so that scrolling seldom renders anything. */
const SCROLL_STEP = 150
const SHORT_WINDOW = 780

export interface Viewport {
  left: number
  top: number
  width: number
  height: number
  /** By the window, not the element, so that a banner above the graph never moves its cards. */
  short: boolean
}

/** Whether a stretch is in sight along one axis, or may be before the position is next rounded. */
export const nearSight = (from: number, to: number, start: number, length: number): boolean =>
  to > start - 2 * SCROLL_STEP && from < start + length + 2 * SCROLL_STEP

export function useViewport(scroller: RefObject<HTMLElement | null>): Viewport {
  const [viewport, setViewport] = useState<Viewport>({
    left: 0,
    top: 0,
    width: 0,
    height: 0,
    short: false,
  })
  useLayoutEffect(() => {
    const element = scroller.current
    if (!element) return
    const measure = (): void => {
      const next = {
        left: element.scrollLeft - (element.scrollLeft % SCROLL_STEP),
        top: element.scrollTop - (element.scrollTop % SCROLL_STEP),
        width: element.clientWidth,
        height: element.clientHeight,
        short: window.innerHeight < SHORT_WINDOW,
      }
      setViewport((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next))
    }
    measure()
    const observer = new ResizeObserver(measure)
    observer.observe(element)
    element.addEventListener('scroll', measure, { passive: true })
    return () => {
      observer.disconnect()
      element.removeEventListener('scroll', measure)
    }
  }, [scroller])
  return viewport
}
