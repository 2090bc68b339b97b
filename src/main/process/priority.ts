// Agents and checks can fill every core. At a lower priority they get all the time that the window
// and the user's other programs leave, and no more.
import { readFileSync, writeFileSync } from 'node:fs'
import { constants, getPriority, setPriority } from 'node:os'

/** A niceness of 10, and on Windows the class "below normal". */
const LOW = constants.priority.PRIORITY_BELOW_NORMAL
/** Linux lets its users change ten sessions a second in all, so none is spent on a short job. */
const SESSIONS_MS = 1000

/** For a keeper, before it starts its job, which inherits the priority. A lower one is kept. */
export function lowerPriority(): void {
  try {
    if (getPriority() < LOW) setPriority(LOW)
  } catch {
    // A policy of the system forbids it. The job runs all the same.
  }
  if (sharesBySession()) setInterval(() => lowerSessionsBelow(process.pid), SESSIONS_MS).unref()
}

/**
 * With autogroups, Linux shares the cores equally among sessions, and niceness counts only within
 * one. A keeper, its job, a sandbox and an agent's shell each start a session.
 */
const sharesBySession = (): boolean =>
  process.platform === 'linux' && read('/proc/sys/kernel/sched_autogroup_enabled').trim() === '1'

/** Not the keeper's own session: it does little, and a stop must not wait for a busy machine. */
function lowerSessionsBelow(pid: number): void {
  for (const child of read(`/proc/${pid}/task/${pid}/children`).match(/\d+/g) ?? []) {
    const session = `/proc/${child}/autogroup`
    const [, niceness = LOW] = /nice (-?\d+)/.exec(read(session)) ?? []
    try {
      if (Number(niceness) < LOW) writeFileSync(session, String(LOW))
    } catch {
      // Another session had its turn just now, or the process has ended. The next round sees to it.
    }
    lowerSessionsBelow(Number(child))
  }
}

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}
