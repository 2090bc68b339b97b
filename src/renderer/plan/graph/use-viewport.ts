import { useLayoutEffect, useState, type RefObject } from 'react'

/** The position is rounded to this, so that scrolling seldom renders anything. */
export const SCROLL_STEP = 300

export interface Viewport {
  left: number
  top: number
  width: number
  height: number
}

export function useViewport(scroller: RefObject<HTMLElement | null>): Viewport {
  const [viewport, setViewport] = useState<Viewport>({ left: 0, top: 0, width: 0, height: 0 })
  useLayoutEffect(() => {
    const element = scroller.current
    if (!element) return
    const measure = (): void => {
      const next = {
        left: element.scrollLeft - (element.scrollLeft % SCROLL_STEP),
        top: element.scrollTop - (element.scrollTop % SCROLL_STEP),
        width: element.clientWidth,
        height: element.clientHeight,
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
