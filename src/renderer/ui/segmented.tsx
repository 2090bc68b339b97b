import type { ReactNode } from 'react'
import { Button } from './button.tsx'

interface SegmentedProps<Value extends string> {
  label: string
  options: readonly { value: Value; label: ReactNode }[]
  value: Value
  onChange: (value: Value) => void
}

/** A choice among a few views: Timeline or Graph, Unified or Split. */
export function Segmented<Value extends string>(props: SegmentedProps<Value>): ReactNode {
  return (
    <div role="group" aria-label={props.label} className="flex shrink-0 gap-1.5">
      {props.options.map(({ value, label }) => (
        <Button
          key={value}
          aria-pressed={value === props.value}
          className="text-dim aria-pressed:border-edge aria-pressed:text-text"
          onClick={() => props.onChange(value)}
        >
          {label}
        </Button>
      ))}
    </div>
  )
}
