import { Tabs as Base } from '@base-ui/react/tabs'
import type { ReactNode } from 'react'
import { cx } from './cx.ts'

interface TabsProps<Id extends string> {
  label: string
  tabs: readonly { id: Id; label: ReactNode }[]
  value: Id
  onChange: (id: Id) => void
  /** The content of the selected tab. It is a flex column that fills the height left. */
  children: ReactNode
  listClassName?: string
}

export function Tabs<Id extends string>(props: TabsProps<Id>): ReactNode {
  const { label, tabs, value, onChange, children, listClassName } = props
  return (
    <Base.Root value={value} onValueChange={onChange} className="flex min-h-0 flex-1 flex-col">
      <Base.List
        aria-label={label}
        activateOnFocus
        className={cx('flex shrink-0 gap-5 border-b', listClassName)}
      >
        {tabs.map((tab) => (
          <Base.Tab
            key={tab.id}
            value={tab.id}
            className="group -mb-px flex h-8.5 items-center border-b-2 border-transparent text-dim outline-none select-none hover:text-text aria-selected:border-accent aria-selected:text-text"
          >
            <span className="-mx-1.5 flex items-center gap-1.5 rounded px-1.5 outline-accent group-focus-visible:outline-2">
              {tab.label}
            </span>
          </Base.Tab>
        ))}
      </Base.List>
      <Base.Panel
        key={value}
        value={value}
        tabIndex={-1}
        className="flex min-h-0 flex-1 flex-col outline-none"
      >
        {children}
      </Base.Panel>
    </Base.Root>
  )
}
