import { useCallback, useState } from 'react'
import type { CallInput, CallName, CallOutput, Reply } from '../../shared/contract.ts'
import { toast } from './toasts.ts'

type Send<Name extends CallName> = (input: CallInput<Name>) => Promise<Reply<CallOutput<Name>>>

/** Sends a command and shows a refusal as a toast. Look at the reply's `ok` to go on from it. */
export async function command<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): Promise<Reply<CallOutput<Name>>> {
  const reply = await window.downbeat.call(name, input)
  if (!reply.ok) toast(reply.message, 'error')
  return reply
}

/** `command`, with whether it is under way: `const [pause, pausing] = useCommand('run.pause')`. */
export function useCommand<Name extends CallName>(name: Name): [Send<Name>, boolean] {
  const [pending, setPending] = useState(0)
  const send = useCallback<Send<Name>>(
    (input) => {
      setPending((n) => n + 1)
      return command(name, input).finally(() => setPending((n) => n - 1))
    },
    [name],
  )
  return [send, pending > 0]
}
