import { z } from 'zod'
import {
  appCalls,
  desktopCalls,
  type AppCall,
  type CallName,
  type Handlers,
  type Reply,
} from '../../shared/contract.ts'
import { InputError } from '../../shared/input-error.ts'
import type { App } from '../app/app.ts'

export type DesktopHandlers = Handlers<keyof typeof desktopCalls>

const calls = { ...appCalls, ...desktopCalls }
const isCall = (name: unknown): name is CallName =>
  typeof name === 'string' && Object.hasOwn(calls, name)
const isAppCall = (name: CallName): name is AppCall => Object.hasOwn(appCalls, name)

/** Checks one message from the page against the contract, and carries it out. */
export async function answerCall(
  target: { app: Pick<App, 'call'>; desktop: DesktopHandlers },
  name: unknown,
  input: unknown,
): Promise<Reply<unknown>> {
  if (!isCall(name)) return { ok: false, message: 'There is no such call.' }
  const parsed = calls[name].input.safeParse(input)
  if (!parsed.success) {
    return { ok: false, message: `${name} was refused.\n${z.prettifyError(parsed.error)}` }
  }
  // The name chose the schema, but the compiler cannot follow that through a union.
  const checked = parsed.data as never
  try {
    const value = isAppCall(name) ? target.app.call(name, checked) : target.desktop[name](checked)
    return { ok: true, value: await value }
  } catch (error) {
    if (error instanceof InputError) return { ok: false, message: error.message }
    console.error(error)
    const cause = error instanceof Error ? error.message : String(error)
    return { ok: false, message: `${name} failed unexpectedly: ${cause}` }
  }
}
