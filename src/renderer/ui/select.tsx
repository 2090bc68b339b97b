import { ChevronDown } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { cx } from './cx.ts'

interface SelectProps<Value> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  options: readonly { value: Value; label: string; disabled?: boolean }[]
  value: Value
  onChange: (value: Value) => void
}

/** The system's own list, for values of any plain type. Name it with `Field` or `aria-label`. */
export function Select<Value extends string | number | null>({
  options,
  value,
  onChange,
  className,
  ...rest
}: SelectProps<Value>): ReactNode {
  return (
    <span className={cx('relative inline-flex min-w-0 items-center', className)}>
      <select
        className="h-7.5 w-full appearance-none truncate rounded-md border bg-card pr-7 pl-2.5 text-text enabled:hover:border-edge disabled:opacity-50"
        value={String(value)}
        onChange={(event) => {
          const chosen = options[event.target.selectedIndex]
          if (chosen) onChange(chosen.value)
        }}
        {...rest}
      >
        {options.map((option) => (
          <option
            key={String(option.value)}
            value={String(option.value)}
            disabled={option.disabled}
          >
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-dim" />
    </span>
  )
}
