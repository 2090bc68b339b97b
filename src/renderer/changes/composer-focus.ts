import { useEffect, type RefObject } from 'react'
import { create } from 'zustand'

/** A comment's box is also mounted when it is scrolled back into sight, and must not take the focus then. */
const useRequest = create(() => false)

export const requestFocus = (wanted: boolean): void => useRequest.setState(wanted, true)

export function useRequestedFocus(field: RefObject<HTMLTextAreaElement | null>): void {
  const isWanted = useRequest()
  useEffect(() => {
    if (!isWanted) return
    let frame = 0
    const focus = (): void => {
      const box = field.current
      box?.focus()
      // Its slot in the diff's shadow root is drawn later, and until then it cannot be focused.
      if (!box || document.activeElement !== box) return void (frame = requestAnimationFrame(focus))
      box.setSelectionRange(box.value.length, box.value.length)
      requestFocus(false)
    }
    focus()
    return () => cancelAnimationFrame(frame)
  }, [field, isWanted])
}
