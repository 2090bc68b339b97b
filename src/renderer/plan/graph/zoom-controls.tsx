import { Maximize, Minus, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui/button.tsx'

/** Below this a card's title cannot be read, so the overview takes over. */
const SMALLEST = 0.7
const STEP = 0.15

export type Zoom = number | 'overview'

interface ZoomControlsProps {
  zoom: Zoom
  /** The zoom at which the whole plan is in sight. */
  fit: number
  onChange: (zoom: Zoom) => void
}

export function ZoomControls({ zoom, fit, onChange }: ZoomControlsProps): ReactNode {
  const set = (wanted: number): void =>
    onChange(Math.min(1, Math.max(SMALLEST, Math.floor(wanted * 100 + 1e-6) / 100)))
  return (
    <div role="group" aria-label="Zoom" className="flex shrink-0 items-center text-sm text-dim">
      <Button
        variant="quiet"
        size="icon-sm"
        aria-label="Zoom out"
        disabled={zoom === 'overview'}
        onClick={() =>
          zoom !== 'overview' && zoom > SMALLEST ? set(zoom - STEP) : onChange('overview')
        }
      >
        <Minus />
      </Button>
      <span className="w-14 text-center tabular-nums">
        {zoom === 'overview' ? 'Overview' : `${Math.round(zoom * 100)}%`}
      </span>
      <Button
        variant="quiet"
        size="icon-sm"
        aria-label="Zoom in"
        disabled={zoom === 1}
        onClick={() => set(zoom === 'overview' ? SMALLEST : zoom + STEP)}
      >
        <Plus />
      </Button>
      <Button
        variant="quiet"
        size="icon-sm"
        aria-label="Fit the plan"
        title="Fit the plan"
        onClick={() => (fit < SMALLEST ? onChange('overview') : set(fit))}
      >
        <Maximize />
      </Button>
    </div>
  )
}
