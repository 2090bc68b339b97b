import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { errorCode } from './error-code.ts'

/** Names one process for good: a pid is reused, but never with the same start time. */
export interface ProcessIdentity {
  pid: number
  /** Opaque. On Windows it may be a later moment, at which the process was known to be alive. */
  start: string
}

/** The identity of a running process, or null if there is none. A zombie counts as gone. */
export function identify(pid: number): ProcessIdentity | null {
  if (!exists(pid)) return null
  const start = process.platform === 'linux' ? startFromProc(pid) : startFromCommand(pid)
  return start === null ? null : { pid, start }
}

// Windows counts in 100 ns from the year 1601, and stamps a process by a clock with coarse ticks.
const FILE_TIME_EPOCH_MS = 11_644_473_600_000
const CLOCK_TICK_MS = 20
const fileTime = (ms: number): bigint => BigInt(Math.ceil(ms) + FILE_TIME_EPOCH_MS) * 10_000n

/**
 * The identity of a process that is certainly alive now. On Windows a start time costs a start of
 * PowerShell, and the present does as well: whoever gets the pid next will have started later.
 */
export const identifyLiving = (
  pid: number,
  platform: NodeJS.Platform = process.platform,
): ProcessIdentity | null =>
  platform === 'win32'
    ? { pid, start: String(fileTime(Date.now() + CLOCK_TICK_MS)) }
    : identify(pid)

/** Whether the process that has the pid now, and started at `found`, is the one that was recorded. */
export const isSameStart = (
  recorded: string,
  found: string,
  platform: NodeJS.Platform = process.platform,
): boolean => (platform === 'win32' ? BigInt(found) <= BigInt(recorded) : found === recorded)

let own: ProcessIdentity | null = null

export function ownIdentity(): ProcessIdentity {
  own ??= identifyLiving(process.pid)
  if (own === null) throw new Error('The start time of this process cannot be read.')
  return own
}

// Outside Linux a start time costs a child process. So a pid that is seen again and again, with
// no gap in which it is likely to have been reused, is looked up only now and then.
const GAP_MS = 5000
const RECHECK_MS = 5 * 60_000
const confirmed = new Map<number, { start: string; checkedAt: number; seenAt: number }>()

export function isAlive({ pid, start }: ProcessIdentity): boolean {
  if (process.platform === 'linux') return identify(pid)?.start === start
  const now = Date.now()
  const known = confirmed.get(pid)
  const trusted =
    known?.start === start && now - known.seenAt < GAP_MS && now - known.checkedAt < RECHECK_MS
  const wasJustSeen = process.platform === 'win32' && BigInt(start) > fileTime(now - GAP_MS)
  const found = trusted || wasJustSeen ? exists(pid) && start : identify(pid)?.start
  const alive = typeof found === 'string' && isSameStart(start, found)
  if (alive) confirmed.set(pid, { start, seenAt: now, checkedAt: trusted ? known.checkedAt : now })
  else confirmed.delete(pid)
  return alive
}

function exists(pid: number): boolean {
  // Zero and negative numbers address whole groups.
  if (!Number.isInteger(pid) || pid <= 0) return false
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}

/** The fields of /proc/PID/stat from the state onward. The name before them may hold spaces. */
export function procStat(pid: number): string[] | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1')
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  } catch {
    return null
  }
}

let bootId: string | undefined

function startFromProc(pid: number): string | null {
  const fields = procStat(pid)
  if (fields === null || fields[0] === 'Z' || fields[0] === 'X') return null
  // The kernel counts ticks since boot, so the boot has to be named too.
  bootId ??= readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()
  return `${bootId}:${fields[19]}`
}

function startFromCommand(pid: number): string | null {
  if (process.platform === 'win32') {
    const script = `(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`
    const { stdout, error } = spawnSync('powershell.exe', ['-NoProfile', '-Command', script], {
      encoding: 'utf8',
      windowsHide: true,
    })
    if (error) throw error
    return stdout.trim() || null
  }
  // `ps` prints in the local zone and language, which may change while the process lives.
  const { stdout, error } = spawnSync('/bin/ps', ['-o', 'state=,lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { TZ: 'UTC', LC_ALL: 'C' },
  })
  if (error) throw error
  const [state, ...start] = stdout.trim().split(/\s+/)
  return !state || state.startsWith('Z') ? null : start.join(' ')
}
