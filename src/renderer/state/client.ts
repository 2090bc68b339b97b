import type { Bridge, CallInput, CallName, CallOutput } from '../../shared/contract.ts'

declare global {
  interface Window {
    downbeat: Bridge
  }
}

/** Asks the main process. A refusal rejects, with a message that is meant for the conductor. */
export async function call<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): Promise<CallOutput<Name>> {
  const reply = await window.downbeat.call(name, input)
  if (!reply.ok) throw new Error(reply.message)
  return reply.value
}
