import type { RunView } from '../../shared/views/run.ts'
import { EXIT } from './exit-codes.ts'
import { followAndReport } from './follow.ts'
import { confirm } from './report.ts'
import { withRun, type Session } from './session.ts'
import type { Terminal } from './terminal.ts'

type Change = (session: Session, run: RunView) => Promise<void>

/** Changes a run, then works on it until it ends or needs a person, unless told not to wait. */
export function act(
  terminal: Terminal,
  prefix: string,
  { wait }: { wait: boolean },
  change: Change,
): Promise<void> {
  return withRun(terminal, prefix, async (session, run) => {
    await change(session, run)
    if (wait) return followAndReport(session, run)
    await confirm(
      session,
      run.id,
      `Recorded. If nothing is driving the run: downbeat resume ${run.id}`,
    )
    return EXIT.done
  })
}

/** Changes a run, and prints the sentence that the change answers with. */
export function tell(
  terminal: Terminal,
  prefix: string,
  change: (session: Session, run: RunView) => Promise<string>,
): Promise<void> {
  return withRun(terminal, prefix, async (session, run) => {
    await confirm(session, run.id, await change(session, run))
    return EXIT.done
  })
}
