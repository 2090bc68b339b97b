import { Switch as Base } from '@base-ui/react/switch'
import type { ReactNode } from 'react'

interface SwitchProps {
  label: string
  checked: boolean
  onChange: (checked: boolean) => void
}

/** For what takes effect at once. A form has checkboxes. */
export function Switch({ label, checked, onChange }: SwitchProps): ReactNode {
  return (
    <label className="flex shrink-0 items-center gap-1.5">
      {label}
      <Base.Root
        checked={checked}
        onCheckedChange={onChange}
        className="flex h-4 w-7 rounded-full bg-dim p-0.5 transition-colors data-checked:bg-accent"
      >
        <Base.Thumb className="size-3 rounded-full bg-card transition-transform data-checked:translate-x-3" />
      </Base.Root>
    </label>
  )
}
