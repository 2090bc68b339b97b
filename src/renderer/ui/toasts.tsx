import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { dismiss, useToasts } from '../state/toasts.ts'
import { Button } from './button.tsx'
import { Sentence } from './sentence.tsx'
import { Glyph } from './status.tsx'

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts)
  return (
    <div
      aria-live="polite"
      className="fixed bottom-4 left-1/2 z-50 flex -translate-x-1/2 flex-col items-center gap-2"
    >
      {toasts.map((shown) => (
        <div
          key={shown.text}
          role={shown.tone === 'error' ? 'alert' : 'status'}
          className="flex max-w-140 items-start gap-2 rounded-lg border border-edge bg-card py-1.5 pr-1.5 pl-3 shadow-xl"
        >
          <Glyph name={shown.tone === 'error' ? 'failed' : 'info'} className="mt-1.5" />
          <p className="line-clamp-10 py-0.5 whitespace-pre-wrap wrap-anywhere">
            <Sentence text={shown.text} />
          </p>
          <Button
            variant="quiet"
            size="icon-sm"
            aria-label="Dismiss"
            onClick={() => dismiss(shown)}
          >
            <X />
          </Button>
        </div>
      ))}
    </div>
  )
}
