import type { ComponentProps, ReactNode } from 'react'
import { formatShortcut } from '../format/shortcut.ts'
import { cx } from './cx.ts'

const VARIANTS = {
  default: 'bg-card font-medium enabled:hover:border-edge',
  primary: 'border-transparent bg-accent font-semibold text-bg enabled:hover:brightness-110',
  danger: 'border-failed/50 bg-card font-medium text-failed enabled:hover:border-failed',
  quiet: 'border-transparent text-dim enabled:hover:bg-line/60 enabled:hover:text-text',
}

const SIZES = { md: 'h-7.5 px-3', sm: 'h-6 px-2 text-sm', icon: 'size-7.5', 'icon-sm': 'size-6' }

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS
  /** The icon sizes are square, and need an `aria-label`. */
  size?: keyof typeof SIZES
  /** An accelerator to show as a hint: `ACTIONS['plan.approve'].shortcut`. */
  shortcut?: string
}

export function Button({
  variant = 'default',
  size = 'md',
  shortcut,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={cx(
        'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border whitespace-nowrap select-none disabled:opacity-50 [&>svg]:size-3.5 [&>svg]:shrink-0',
        VARIANTS[variant],
        SIZES[size],
        className,
      )}
      {...rest}
    >
      {children}
      {shortcut && (
        <kbd aria-hidden className="font-sans text-xs font-normal">
          {formatShortcut(shortcut)}
        </kbd>
      )}
    </button>
  )
}
