import { spawn, type ChildProcess } from 'node:child_process'
import { existsSync, fsyncSync, openSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { identifyLiving } from './identity.ts'
import { hasInbox } from './inbox.ts'
import { jobFile, replaceFile } from './job-files.ts'
import type { Claim, Ending, Job } from './job.ts'
import { killTree } from './kill-tree.ts'
import { linesAfter } from './lines.ts'
import { parseJson } from './parse-json.ts'
import { waitsForPerson } from './requests.ts'
import { createTailWriter } from './tail-writer.ts'
import { createWakeups } from './wakeups.ts'
import { createWatchdog } from './watchdog.ts'
import { killWindowsOrphans } from './windows-orphans.ts'

const TICK_MS = 200
const PIPE_DRAIN_MS = 1000

/** Runs a claimed job to its end. When this resolves, none of its processes is left. */
export async function keep(job: Job, claim: Claim): Promise<Ending> {
  if (isCalledOff(job.dir)) return { reason: 'cancelled' }
  if (!existsSync(job.cwd)) {
    return { reason: 'not-started', message: `The folder ${job.cwd} does not exist.` }
  }
  const outputPath = jobFile(job.dir, 'output')
  const wakeups = createWakeups([job.dir, outputPath], TICK_MS)
  const state: { ending: Ending | null } = { ending: null }
  const end = (ending: Ending): void => {
    state.ending ??= ending
    wakeups.wake()
  }
  // These come from a shutdown or a logout, so the work is to be picked up, not given up.
  for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP'])
    process.on(name, () => end({ reason: 'lost' }))

  let child: ChildProcess
  try {
    child = launch(job, claim)
  } catch (error) {
    return { reason: 'not-started', message: String(error) }
  }
  child.on('error', ({ message }) => end({ reason: 'not-started', message }))
  child.on('exit', (code, signal) => end({ reason: 'exited', code, signal }))
  let exitedAt: number | undefined
  child.on('exit', () => (exitedAt = Date.now()))
  const closed = new Promise((resolve) => child.on('close', resolve))
  if (child.pid) replaceFile(jobFile(job.dir, 'child'), JSON.stringify(identifyLiving(child.pid)))

  const watchdog = createWatchdog(job)
  const mayAsk = hasInbox(job.dir)
  let cursor = 0
  const readNewLines = async (complete: boolean): Promise<Ending | null> => {
    if (!job.watch) return null
    for await (const lines of linesAfter(outputPath, cursor, complete)) {
      for (const line of lines) {
        cursor = line.end
        const halt = watchdog.line(parseJson(line.text))
        if (halt) return halt
      }
    }
    return null
  }

  for (let last = performance.now(); state.ending === null;) {
    await wakeups.next()
    const now = performance.now()
    // A wait for a person has a limit of its own, and counts toward none of the job's.
    const elapsed = mayAsk && waitsForPerson(job.dir) ? 0 : now - last
    const overdue = (await readNewLines(false)) ?? watchdog.tick(elapsed)
    last = now
    if (overdue?.reason === 'halted') state.ending = overdue
    else if (isCalledOff(job.dir)) end({ reason: 'cancelled' })
    else if (overdue) end(overdue)
  }
  wakeups.close()

  // Windows frees a pid at once, whereas a process group keeps its number while it has members.
  const gone = process.platform === 'win32' && child.exitCode !== null
  const root = gone ? null : (child.pid ?? null)
  await killTree(claim, root, state.ending.reason === 'halted' ? 0 : undefined)
  if (process.platform === 'win32' && child.pid)
    await killWindowsOrphans({
      pid: child.pid,
      from: claim.startedAt,
      until: exitedAt ?? Date.now(),
    })
  await Promise.race([closed, sleep(PIPE_DRAIN_MS)])
  // The exit file vouches for the output, so the output must reach the disk first.
  fsyncSync(openSync(outputPath, 'a'))
  return (state.ending.reason === 'exited' && (await readNewLines(true))) || state.ending
}

function isCalledOff(dir: string): boolean {
  return existsSync(jobFile(dir, 'stop')) || !existsSync(jobFile(dir, 'claim'))
}

function launch(job: Job, claim: Claim): ChildProcess {
  const stream = (name: 'output' | 'stderr'): 'pipe' | number =>
    job.keepBytes ? 'pipe' : openSync(jobFile(job.dir, name), 'a')
  const child = spawn(job.command, job.args, {
    cwd: job.cwd,
    env: { ...job.env, [claim.marker]: '1' },
    stdio: [job.stdin ? openSync(job.stdin, 'r') : 'ignore', stream('output'), stream('stderr')],
    // On Windows a child that is not detached dies with its keeper, which is what we want.
    detached: process.platform !== 'win32',
    windowsHide: true,
    windowsVerbatimArguments: job.verbatim,
  })
  if (job.keepBytes) {
    const write = createTailWriter(jobFile(job.dir, 'output'), job.keepBytes)
    child.stdout?.on('data', write)
    child.stderr?.on('data', write)
  }
  return child
}
