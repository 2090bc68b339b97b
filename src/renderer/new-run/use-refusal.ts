import { useState } from 'react'

interface Refusal {
  message: string
  about: string
  /** The form has shown its cause too, so it can tell when that is mended. */
  hasCause: boolean
}

/**
 * Why the run did not start. It is shown for as long as the form is still `about` what was refused,
 * and until its cause, if that is among the `faults` that the form watches, is gone.
 */
export function useRefusal(
  about: string,
  faults: readonly string[],
): [string | null, (message: string) => void] {
  const [refusal, setRefusal] = useState<Refusal | null>(null)
  const hasCause = faults.some((fault) => refusal?.message.includes(fault))
  if (refusal && hasCause !== refusal.hasCause)
    setRefusal(hasCause ? { ...refusal, hasCause } : null)
  return [
    refusal?.about === about ? refusal.message : null,
    (message) => setRefusal({ message, about, hasCause: false }),
  ]
}
