import { useCallback, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { CallInput, CallName, CallOutput, Reply } from '../../shared/contract.ts'
import { oneAtATime } from './one-at-a-time.ts'

export interface Query<Value> {
  /** Undefined until the first answer for this input, and after an error. */
  data: Value | undefined
  error: string | null
  loading: boolean
  refetch: () => void
}

/**
 * Asks on mount and whenever the input (compared by value) or `version` changes, with one request in
 * flight. A new `version`, such as `run.revision`, keeps the old answer on screen meanwhile; a new
 * input does not. A null input asks nothing.
 */
export function useQuery<Name extends CallName>(
  name: Name,
  input: CallInput<Name> | null,
  version?: string | number | null,
): Query<CallOutput<Name>> {
  const key = input && JSON.stringify([name, input])
  const [answer, setAnswer] = useState<{ key: string; reply: Reply<CallOutput<Name>> }>()
  const ask = useRef<() => void>(null)
  const request = useEffectEvent(() => input && window.downbeat.call(name, input))

  useEffect(() => {
    if (key === null) return
    let wanted = true
    ask.current = oneAtATime(async () => {
      const reply = wanted && (await request())
      if (reply && wanted) setAnswer({ key, reply })
    })
    return () => {
      wanted = false
    }
  }, [key])
  useEffect(() => ask.current?.(), [key, version])

  const reply = answer?.key === key ? answer.reply : undefined
  return {
    data: reply?.ok ? reply.value : undefined,
    error: reply && !reply.ok ? reply.message : null,
    loading: key !== null && !reply,
    refetch: useCallback(() => ask.current?.(), []),
  }
}
