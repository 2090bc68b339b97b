import { useCallback, useLayoutEffect, useRef } from 'react'

/** One function for every render, which calls the latest handler, so that a memoised child can take it. */
export function useSteady<Input>(handler: (input: Input) => void): (input: Input) => void {
  const latest = useRef(handler)
  useLayoutEffect(() => {
    latest.current = handler
  })
  return useCallback((input) => latest.current(input), [])
}
