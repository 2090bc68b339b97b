import { createContext, use, type ReactNode } from 'react'
import { command } from '../state/use-command.ts'

/** The id of the call whose transcript is shown. */
export const ShownCall = createContext('')

/** Stands under whatever was too long to be shown whole. */
export function Cut(): ReactNode {
  const callId = use(ShownCall)
  return (
    <p className="pb-1 text-xs text-dim">
      Cut for display.{' '}
      <button
        type="button"
        className="link"
        onClick={() => void command('desktop.openLog', { callId })}
      >
        Open the log
      </button>{' '}
      to read all of it.
    </p>
  )
}
