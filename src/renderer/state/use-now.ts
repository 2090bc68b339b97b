import { useEffect, useState } from 'react'

/** The time, renewed every `everyMs`. There is no timer with null, or while the window is hidden. */
export function useNow(everyMs: number | null = 1000): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (everyMs === null) return
    let timer: ReturnType<typeof setTimeout> | undefined
    const tick = (): void => {
      clearTimeout(timer)
      setNow(Date.now())
      // Ticks fall on whole multiples, so that all the clocks on screen change in one frame.
      if (!document.hidden) timer = setTimeout(tick, everyMs - (Date.now() % everyMs))
    }
    tick()
    document.addEventListener('visibilitychange', tick)
    return () => {
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', tick)
    }
  }, [everyMs])
  return now
}
