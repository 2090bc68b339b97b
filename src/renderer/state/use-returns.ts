import { useEffect, useState } from 'react'

/** Counts returns to the window, after which files may have been changed elsewhere. */
export function useReturns(): number {
  const [returns, setReturns] = useState(0)
  useEffect(() => {
    const onFocus = (): void => setReturns((n) => n + 1)
    window.addEventListener('focus', onFocus)
    return () => window.removeEventListener('focus', onFocus)
  }, [])
  return returns
}
