import { useState, type ReactNode } from 'react'
import { addressOf, type Spot } from '../../shared/views/report.ts'
import { visible } from '../../shared/visible.ts'
import { visiblePath } from '../changes/visible-path.ts'
import { Chip } from '../ui/chip.tsx'
import { cx } from '../ui/cx.ts'

const FIRST_SHOWN = 3

interface PlacesProps {
  places: Spot[]
  onShow: (spot: Spot) => void
}

export function Places({ places, onShow }: PlacesProps): ReactNode {
  const [all, setAll] = useState(places.length <= FIRST_SHOWN + 1)
  if (places.length === 0) return null
  return (
    <div className="flex min-w-0 flex-wrap gap-x-4 text-xs">
      {places.slice(0, all ? undefined : FIRST_SHOWN).map((spot, index) => (
        <Place key={index} spot={spot} onShow={onShow} />
      ))}
      {!all && (
        <button type="button" className="h-6 text-dim hover:text-text" onClick={() => setAll(true)}>
          Show {places.length - FIRST_SHOWN} more
        </button>
      )}
    </div>
  )
}

function Place({ spot, onShow }: Pick<PlacesProps, 'onShow'> & { spot: Spot }): ReactNode {
  const address = visiblePath(addressOf(spot))
  const shape = 'max-w-full shrink-0 truncate font-mono leading-6'
  return (
    <div className={cx('flex max-w-full items-center gap-2', spot.quote !== '' && 'w-full')}>
      {spot.where === 'outside' ? (
        <span className={shape}>{address}</span>
      ) : (
        <button type="button" className={`link ${shape}`} onClick={() => onShow(spot)}>
          {address}
        </button>
      )}
      {spot.isTest && <Chip>test</Chip>}
      {spot.where === 'outside' && <Chip>not in the diff</Chip>}
      {spot.where === 'gone' && <Chip tone="waiting">rewritten since</Chip>}
      <code className="min-w-0 truncate text-dim">{visible(spot.quote)}</code>
    </div>
  )
}
