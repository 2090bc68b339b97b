import { appendFileSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { isAlive } from './identity.ts'
import { jobFile, readChild, readClaim, readExit, recordExit } from './job-files.ts'
import type { Exit, Job } from './job.ts'
import { takeKeeper } from './keeper-pool.ts'
import { killTree } from './kill-tree.ts'
import { linesAfter, type Line } from './lines.ts'
import { createWakeups } from './wakeups.ts'
import { killWindowsOrphans } from './windows-orphans.ts'

/** Exits and output announce themselves. Only a keeper's sudden death waits for this tick. */
const TICK_MS = 500

export interface FollowOptions {
  /** Detaches the caller, whose promise rejects with the signal's reason. The job runs on. */
  signal?: AbortSignal
  /** Gets every line of the output from the first. */
  onLines?: (lines: Line[]) => void
}

/** Starts the job unless its directory has seen a start or a stop, and waits for its exit. */
export async function supervise(job: Job, options: FollowOptions = {}): Promise<Exit> {
  options.signal?.throwIfAborted()
  if (!hasStarted(job.dir)) await startJob(job)
  return followJob(job.dir, options)
}

/** Whether the directory is used up: its job is running, is over, or was stopped beforehand. */
export function hasStarted(dir: string): boolean {
  return existsSync(jobFile(dir, 'claim')) || existsSync(jobFile(dir, 'exit'))
}

export function isRunning(dir: string): boolean {
  if (existsSync(jobFile(dir, 'exit'))) return false
  const claim = readClaim(dir)
  return claim !== null && isAlive(claim.keeper)
}

/**
 * Ends the job from any process, and resolves when nothing of it is left. A job that has not
 * started never will. One that is over keeps its exit.
 */
export async function stop(dir: string): Promise<Exit> {
  const exit = readExit(dir)
  if (exit) return exit
  mkdirSync(dir, { recursive: true })
  // A keeper claims and then looks for this file; we write it and then look for a claim.
  // So at least one of the two sees the other.
  writeFileSync(jobFile(dir, 'stop'), '')
  return followJob(dir)
}

/** Resolves once some keeper, this one or a rival, holds the claim. */
export async function startJob(job: Job): Promise<void> {
  const dir = resolve(job.dir)
  mkdirSync(dir, { recursive: true })
  appendFileSync(jobFile(dir, 'output'), '')
  const keeper = takeKeeper(job.env)
  let complaint = ''
  await new Promise((claimed, fail) => {
    keeper.on('error', fail).on('close', claimed)
    keeper.stdout.once('data', claimed)
    keeper.stderr.on('data', (chunk: Buffer) => (complaint += chunk.toString()))
    const stdin = job.stdin && resolve(job.stdin)
    const absolute: Job = { ...job, dir, cwd: resolve(job.cwd), stdin }
    keeper.stdin.on('error', () => {}).end(JSON.stringify(absolute))
  })
  keeper.stdout.destroy()
  keeper.stderr.destroy()
  keeper.unref()
  if (hasStarted(dir)) return
  if (!keeper.signalCode) throw new Error(`The keeper of ${dir} did not start. ${complaint}`.trim())
  recordExit(dir, { reason: 'lost', startedAt: Date.now(), endedAt: Date.now() })
}

/** Waits for the exit of a job that has started, here or in any other process. */
export async function followJob(dir: string, options: FollowOptions = {}): Promise<Exit> {
  const { signal, onLines } = options
  const output = jobFile(dir, 'output')
  // macOS reports appends only to a watcher of the file itself.
  const wakeups = createWakeups(onLines ? [dir, output] : [dir], TICK_MS)
  signal?.addEventListener('abort', wakeups.wake)
  try {
    for (let cursor = 0; ; await wakeups.next()) {
      signal?.throwIfAborted()
      const exit = readExit(dir) ?? (isRunning(dir) ? null : await settleAbandoned(dir))
      if (onLines) {
        for await (const lines of linesAfter(output, cursor, exit !== null)) {
          signal?.throwIfAborted()
          cursor = lines.at(-1)?.end ?? cursor
          if (lines.length > 0) onLines(lines)
        }
      }
      if (exit) return exit
    }
  } finally {
    signal?.removeEventListener('abort', wakeups.wake)
    wakeups.close()
  }
}

/** Writes the exit that no keeper will, after ending whatever a dead one left behind. */
async function settleAbandoned(dir: string): Promise<Exit | null> {
  const claim = readClaim(dir)
  // Between the caller's looks, a keeper may have claimed or finished.
  if (claim && isAlive(claim.keeper)) return readExit(dir)
  const written = readExit(dir)
  if (written) return written
  const lastOutput = statSync(jobFile(dir, 'output'), { throwIfNoEntry: false })?.mtimeMs ?? 0
  if (claim) {
    const child = readChild(dir)
    await killTree(claim, child && isAlive(child) ? child.pid : null)
    if (process.platform === 'win32' && child)
      await killWindowsOrphans({ pid: child.pid, from: claim.startedAt, until: lastOutput })
  }
  const startedAt = claim?.startedAt ?? Date.now()
  if (!existsSync(dir)) return { reason: 'cancelled', startedAt, endedAt: Date.now() }
  return recordExit(dir, {
    reason: existsSync(jobFile(dir, 'stop')) ? 'cancelled' : 'lost',
    startedAt,
    endedAt: Math.max(startedAt, Math.round(lastOutput)),
  })
}
