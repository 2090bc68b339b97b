import { useState, type PointerEvent, type ReactNode } from 'react'
import { curve } from './edges.ts'

interface ConnectorProps {
  taskId: string
  zoom: number
  onConnect: (from: string, to: string) => void
}

/** The dot on a card's right edge. Dragged to another card, it makes that task wait for this one. */
export function Connector({ taskId, zoom, onConnect }: ConnectorProps): ReactNode {
  const [tip, setTip] = useState<{ x: number; y: number } | null>(null)

  function follow(event: PointerEvent): void {
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect()
    setTip({
      x: (event.clientX - left - width / 2) / zoom,
      y: (event.clientY - top - height / 2) / zoom,
    })
  }

  function drop(event: PointerEvent): void {
    const target = document.elementFromPoint(event.clientX, event.clientY)
    const to = target?.closest<HTMLElement>('[data-task]')?.dataset.task
    if (tip && to !== undefined && to !== taskId) onConnect(taskId, to)
  }

  return (
    <span
      aria-hidden
      data-connector={taskId}
      title="Drag to the task that should wait for this one"
      className={`group absolute top-1/2 -right-2.5 grid size-5 -translate-y-1/2 cursor-crosshair touch-none place-items-center ${tip ? 'z-10' : ''}`}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId)
        follow(event)
      }}
      onPointerMove={(event) => tip && follow(event)}
      onPointerUp={drop}
      onLostPointerCapture={() => setTip(null)}
    >
      <span className="size-2.5 rounded-full border border-accent bg-card group-hover:bg-accent" />
      {tip && (
        <svg className="pointer-events-none absolute top-1/2 left-1/2 size-px overflow-visible">
          <path
            d={`M0 0${curve(0, 0, tip.x, tip.y)}`}
            className="fill-none stroke-accent"
            strokeWidth={1.5}
          />
          <circle cx={tip.x} cy={tip.y} r={3} className="fill-accent" />
        </svg>
      )}
    </span>
  )
}
