import { useId, type ComponentProps, type ReactNode } from 'react'
import { cx } from './cx.ts'

const CONTROL =
  'min-w-0 border bg-card text-text -outline-offset-1 focus-visible:outline-1 disabled:opacity-50 aria-invalid:border-failed aria-invalid:outline-failed'

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return (
    <input
      spellCheck={false}
      className={cx(CONTROL, 'h-7.5 rounded-md px-2.5', className)}
      {...rest}
    />
  )
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      spellCheck={false}
      className={cx(CONTROL, 'block w-full resize-none rounded-lg px-2.5 py-2', className)}
      {...rest}
    />
  )
}

interface FieldProps {
  label: string
  hint?: ReactNode
  className?: string
  /** One `Input`, `Textarea` or `Select`. */
  children: ReactNode
}

export function Field({ label, hint, className, children }: FieldProps): ReactNode {
  return (
    <div className={cx('flex min-w-0 flex-col gap-1', className)}>
      <label className="flex min-h-0 grow flex-col gap-1.5">
        <span className="caption">{label}</span>
        {children}
      </label>
      {hint && <p className="text-sm text-dim">{hint}</p>}
    </div>
  )
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: ReactNode
  hint?: ReactNode
  checked: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({ label, hint, onChange, className, ...rest }: CheckboxProps): ReactNode {
  const hintId = useId()
  return (
    <div className={className}>
      <label className="flex w-fit items-start gap-2 select-none">
        <input
          type="checkbox"
          className="mt-[3px] size-3.5 shrink-0"
          aria-describedby={hint ? hintId : undefined}
          onChange={(event) => onChange(event.target.checked)}
          {...rest}
        />
        {label}
      </label>
      {hint && (
        <p id={hintId} className="pl-5.5 text-sm text-dim">
          {hint}
        </p>
      )}
    </div>
  )
}
