import { Dialog as Base } from '@base-ui/react/dialog'
import { X } from 'lucide-react'
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { Button } from './button.tsx'
import { cx } from './cx.ts'

const WIDTHS = { sm: 'w-115', md: 'w-170', lg: 'w-240' }

interface DialogProps {
  title: string
  onClose: () => void
  /** Called on Ctrl or ⌘ and Enter. */
  onSubmit?: () => void
  size?: keyof typeof WIDTHS
  /** Buttons, the primary one last. */
  footer?: ReactNode
  /** The children bring their own padding and scrolling. */
  bare?: boolean
  children: ReactNode
}

/** Open for as long as it is mounted. An element marked `data-autofocus` gets the focus. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, onClose, onSubmit, size = 'sm', footer, bare, children } = props
  const popup = useRef<HTMLDivElement>(null)
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!onSubmit || event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return
    event.preventDefault()
    event.stopPropagation()
    if (!event.repeat) onSubmit()
  }
  return (
    <Base.Root open onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop forceRender className="fixed inset-0 bg-[#000]/45" />
        <Base.Popup
          ref={popup}
          initialFocus={() => popup.current?.querySelector<HTMLElement>('[data-autofocus]') ?? true}
          onKeyDown={onKeyDown}
          className={cx(
            'fixed top-1/2 left-1/2 flex max-h-[calc(100%-48px)] max-w-[calc(100%-48px)] -translate-1/2 flex-col rounded-xl border bg-panel shadow-2xl outline-none',
            WIDTHS[size],
          )}
        >
          <Base.Title className="shrink-0 truncate py-3.5 pr-12 pl-5 text-lg font-semibold">
            {title}
          </Base.Title>
          <div
            className={cx(
              'flex min-h-0 flex-col',
              !bare && 'gap-3 overflow-y-auto px-5 pt-1 pb-5 wrap-anywhere',
            )}
          >
            {children}
          </div>
          {footer && (
            <div className="flex shrink-0 items-center justify-end gap-2 border-t px-5 py-3">
              {footer}
            </div>
          )}
          <Button
            variant="quiet"
            size="icon"
            aria-label="Close"
            className="absolute top-2.5 right-3"
            onClick={onClose}
          >
            <X />
          </Button>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  )
}

interface ConfirmProps {
  title: string
  /** The label of the button that goes ahead. */
  confirm: string
  size?: DialogProps['size']
  danger?: boolean
  disabled?: boolean
  /** The dialog closes when this answers `ok`, as a command that was accepted does. */
  onConfirm: () => Promise<{ ok: boolean }>
  onClose: () => void
  children: ReactNode
}

export function ConfirmDialog(props: ConfirmProps): ReactNode {
  const { title, confirm, size, danger, disabled, onConfirm, onClose, children } = props
  const [busy, setBusy] = useState(false)
  const submit = (): void => {
    if (busy || disabled) return
    setBusy(true)
    void onConfirm().then(({ ok }) => (ok ? onClose() : setBusy(false)))
  }
  const footer = (
    <>
      <Button onClick={onClose}>Back</Button>
      <Button variant={danger ? 'danger' : 'primary'} disabled={busy || disabled} onClick={submit}>
        {confirm}
      </Button>
    </>
  )
  return (
    <Dialog title={title} size={size} onClose={onClose} onSubmit={submit} footer={footer}>
      {children}
    </Dialog>
  )
}
