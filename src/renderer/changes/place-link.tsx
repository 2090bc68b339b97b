import type { ReactNode } from 'react'
import type { Target } from './use-navigation.ts'
import { visiblePath } from './visible-path.ts'

interface PlaceLinkProps {
  place: Target & { line: number }
  onShow: (target: Target) => void
}

export function PlaceLink({ place, onShow }: PlaceLinkProps): ReactNode {
  return (
    <button
      type="button"
      className="link block min-h-6 text-left font-mono text-xs wrap-anywhere"
      onClick={() => onShow(place)}
    >
      {visiblePath(place.path)}
      {place.gone ? ' (its line is gone)' : `:${place.line}`}
    </button>
  )
}
