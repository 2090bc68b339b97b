import { Menu as Base } from '@base-ui/react/menu'
import type { ReactElement, ReactNode } from 'react'
import { cx } from './cx.ts'

interface MenuProps {
  /** Usually a `Button`. */
  trigger: ReactElement
  align?: 'start' | 'end'
  children: ReactNode
}

export function Menu({ trigger, align = 'end', children }: MenuProps): ReactNode {
  return (
    <Base.Root modal={false}>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner align={align} sideOffset={4}>
          <Base.Popup className="max-h-(--available-height) max-w-120 min-w-48 overflow-y-auto rounded-lg border bg-card p-1 shadow-xl outline-none">
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  )
}

interface MenuItemProps {
  onClick: () => void
  danger?: boolean
  disabled?: boolean
  children: ReactNode
}

export function MenuItem({ danger, ...rest }: MenuItemProps): ReactNode {
  return (
    <Base.Item
      className={cx(
        'flex min-h-7 items-center gap-2 rounded-md px-2 outline-none select-none data-disabled:opacity-50 data-highlighted:bg-line/70',
        danger && 'text-failed',
      )}
      {...rest}
    />
  )
}

export function MenuSeparator(): ReactNode {
  return <div role="separator" className="mx-1 my-1 border-t" />
}
