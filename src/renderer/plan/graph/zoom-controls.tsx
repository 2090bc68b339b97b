import { Maximize, Minus, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui/button.tsx'

const SMALLEST = 0.2
const STEP = 0.2

interface ZoomControlsProps {
  zoom: number
  /** The zoom at which the whole plan is in sight. */
  fit: number
  onChange: (zoom: number) => void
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
        disabled={zoom <= SMALLEST}
        onClick={() => set(zoom - STEP)}
      >
        <Minus />
      </Button>
      <span className="w-9 text-center tabular-nums">{Math.round(zoom * 100)}%</span>
      <Button
        variant="quiet"
        size="icon-sm"
        aria-label="Zoom in"
        disabled={zoom >= 1}
        onClick={() => set(zoom + STEP)}
      >
        <Plus />
      </Button>
      <Button
        variant="quiet"
        size="icon-sm"
        aria-label="Fit the plan"
        title="Fit the plan"
        onClick={() => set(fit)}
      >
        <Maximize />
      </Button>
    </div>
  )
}
