import { useEffect, useEffectEvent, useId, useState, type ReactNode } from 'react'
import type { z } from 'zod'
import { Input } from '../ui/fields.tsx'
import { Problem } from '../ui/problem.tsx'
import { Select } from '../ui/select.tsx'

export interface RowProps<Value> {
  label: string
  hint?: string
  /** Shown, but no longer open to change. */
  fixed?: boolean
  value: Value
  onChange: (value: Value) => void
}

interface LayoutProps {
  label: string
  hint?: string
  fixed?: boolean
  problem?: string | null
  control: (props: { id: string; 'aria-describedby': string; disabled?: boolean }) => ReactNode
}

function Row({ label, hint, fixed, problem, control }: LayoutProps): ReactNode {
  const id = useId()
  return (
    <div className="flex min-h-12 shrink-0 items-center justify-between gap-6 border-b py-2.5 last:border-0">
      <div className="min-w-0">
        <label htmlFor={id}>{label}</label>
        <div id={`${id}-hint`} className="text-sm text-dim">
          {problem ? <Problem message={problem} /> : fixed ? 'Fixed when the run started.' : hint}
        </div>
      </div>
      {control({ id, 'aria-describedby': `${id}-hint`, disabled: fixed })}
    </div>
  )
}

export function ToggleRow({ value, onChange, ...row }: RowProps<boolean>): ReactNode {
  return (
    <Row
      {...row}
      control={(props) => (
        <input
          {...props}
          type="checkbox"
          className="size-4 shrink-0"
          checked={value}
          onChange={(event) => onChange(event.target.checked)}
        />
      )}
    />
  )
}

export function ChoiceRow<Value extends string | null>({
  value,
  onChange,
  options,
  ...row
}: RowProps<Value> & { options: readonly { value: Value; label: string }[] }): ReactNode {
  return (
    <Row
      {...row}
      control={(props) => (
        <Select
          {...props}
          className="w-52 shrink-0"
          options={options}
          value={value}
          onChange={onChange}
        />
      )}
    />
  )
}

interface TextRowProps extends RowProps<string> {
  placeholder?: string
  numeric?: boolean
  /** What is wrong with the text, or null. */
  check?: (text: string) => string | null
}

/** Saves when typing ends, so that a run never sees the 1 on the way to 15. */
export function TextRow({
  value,
  onChange,
  placeholder,
  numeric,
  check,
  ...row
}: TextRowProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null)
  const problem = typed === null ? null : check?.(typed.trim())
  const save = (): void => {
    if (typed === null || problem) return
    if (typed.trim() !== value) onChange(typed.trim())
    setTyped(null)
  }
  // Escape closes the dialog without a blur.
  const onUnmount = useEffectEvent(save)
  useEffect(() => () => onUnmount(), [])
  return (
    <Row
      {...row}
      problem={problem}
      control={(props) => (
        <Input
          {...props}
          inputMode={numeric ? 'decimal' : undefined}
          className={numeric ? 'w-20 shrink-0 text-right tabular-nums' : 'w-52 shrink-0'}
          placeholder={placeholder}
          aria-invalid={Boolean(problem)}
          value={typed ?? value}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={save}
          onKeyDown={(event) => event.key === 'Enter' && save()}
        />
      )}
    />
  )
}

/** Typed with commas between. */
export function ListRow({
  value,
  onChange,
  ...row
}: RowProps<string[]> & { placeholder: string }): ReactNode {
  return (
    <TextRow
      {...row}
      value={value.join(', ')}
      onChange={(text) => onChange(text.split(',').flatMap((item) => item.trim() || []))}
    />
  )
}

export function NumberRow({
  value,
  onChange,
  schema,
  ...row
}: RowProps<number> & { schema: z.ZodNumber }): ReactNode {
  const { isInt, minValue, maxValue } = schema
  const lowest = schema.safeParse(minValue).success ? 'from' : 'above'
  const rule = `Not saved. Give a ${isInt ? 'whole ' : ''}number ${lowest} ${minValue} up to ${maxValue}.`
  return (
    <TextRow
      {...row}
      numeric
      value={String(value)}
      check={(text) => (text !== '' && schema.safeParse(Number(text)).success ? null : rule)}
      onChange={(text) => onChange(Number(text))}
    />
  )
}
