import { Tooltip as Base } from '@base-ui/react/tooltip'
import type { ReactElement, ReactNode } from 'react'

/** Shown on hover and on focus. It adds detail: the child still needs a name of its own. */
export function Tooltip({ tip, children }: { tip: ReactNode; children: ReactElement }): ReactNode {
  return (
    <Base.Root>
      <Base.Trigger delay={350} render={children} />
      <Base.Portal>
        <Base.Positioner sideOffset={6}>
          <Base.Popup className="max-w-80 rounded-md border border-edge bg-card px-2 py-1 text-sm wrap-anywhere shadow-lg">
            {tip}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  )
}
