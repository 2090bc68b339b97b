import { memo, type PointerEvent, type ReactNode } from 'react'
import type { Layout } from './layout.ts'

interface MinimapProps {
  layout: Layout
  /** The part in sight, as shares of the whole width. */
  start: number
  share: number
  onJump: (middle: number) => void
}

const Bars = memo(function Bars({ columns }: Pick<Layout, 'columns'>): ReactNode {
  const tallest = Math.max(...columns.map(({ length }) => length))
  const bars = columns.map(
    ({ length }, wave) => `M${wave + 0.15} 1h.7v-${Math.max(0.12, length / tallest)}h-.7z`,
  )
  return (
    <svg
      viewBox={`0 0 ${columns.length} 1`}
      preserveAspectRatio="none"
      className="size-full fill-edge"
    >
      <path d={bars.join('')} />
    </svg>
  )
})

/** The shape of a long plan, as a bar for each wave. For the mouse: the keyboard has Home, End and search. */
export function Minimap({ layout, start, share, onJump }: MinimapProps): ReactNode {
  function jump(event: PointerEvent): void {
    if (event.buttons !== 1) return
    event.currentTarget.setPointerCapture(event.pointerId)
    const { left, width } = event.currentTarget.getBoundingClientRect()
    onJump((event.clientX - left) / width)
  }
  return (
    <div
      aria-hidden
      data-minimap
      title="Tasks in each wave"
      className="relative mx-5 mt-1.5 h-6 shrink-0 cursor-pointer overflow-hidden"
      onPointerDown={jump}
      onPointerMove={jump}
    >
      <Bars columns={layout.columns} />
      <span
        className="absolute inset-y-0 min-w-1 rounded-sm border border-accent bg-accent/15"
        style={{ left: `${100 * start}%`, width: `${100 * share}%` }}
      />
    </div>
  )
}
