import { useCallback, useState, type ReactNode } from 'react'
import { percentAt, ticksOf, type Scale } from './scale.ts'

/** The room that a label needs, in pixels. */
const LABEL_WIDTH = 68

export function Axis({ scale }: { scale: Scale }): ReactNode {
  const [room, setRoom] = useState(4)
  const measure = useCallback((axis: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setRoom(Math.floor(axis.clientWidth / LABEL_WIDTH)))
    observer.observe(axis)
    return () => observer.disconnect()
  }, [])
  return (
    <div ref={measure} aria-hidden className="relative col-start-3 h-6 text-xs text-dim">
      {ticksOf(scale, room).map(({ at, label }) => {
        const percent = percentAt(scale, at)
        return (
          <span
            key={at}
            className="absolute bottom-0 h-1 border-l border-edge"
            style={{ left: `${percent}%` }}
          >
            <span
              className="absolute bottom-1 whitespace-nowrap tabular-nums"
              // The last label leans inwards, where it would be cut off.
              style={{ translate: `-${percent > 92 ? 80 : 50}%` }}
            >
              {label}
            </span>
          </span>
        )
      })}
    </div>
  )
}
