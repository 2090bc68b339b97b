import { create } from 'zustand'

interface Toast {
  text: string
  tone: 'info' | 'error'
}

const MOST_SHOWN = 4
const INFO_MS = 4000

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }))

/** An error stays until it is dismissed, since it says what to do. */
export function toast(text: string, tone: Toast['tone'] = 'info'): void {
  const added = { text, tone }
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((shown) => shown.text !== text), added].slice(-MOST_SHOWN),
  }))
  if (tone === 'info') setTimeout(() => dismiss(added), INFO_MS)
}

export function dismiss(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown !== gone) }))
}
