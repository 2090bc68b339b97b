import type { RunView } from '../../shared/views/run.ts'
import type { App } from '../app/app.ts'
import { dataFolder } from '../app/data-folder.ts'
import { Interruption } from './interruption.ts'
import type { Terminal } from './terminal.ts'

/** What a command works with, from opening the app to closing it. */
export interface Session {
  app: App
  terminal: Terminal
  signal: AbortSignal
}

/** Opens the app, does the work, closes the app, and sets the exit code that the work answers. */
export async function withApp(
  terminal: Terminal,
  work: (session: Session) => Promise<number>,
): Promise<void> {
  // Loaded here, so that `--help` and `score` start quickly and need no database.
  const { openApp } = await import('../app/open-app.ts')
  const app = await openApp({
    home: dataFolder(process.env),
    env: process.env,
    surface: 'command line',
    onWarning: (text) => terminal.note([text]),
  })
  await runSession({ app, terminal }, work, (agents) => app.close({ agents }))
}

export function withRun(
  terminal: Terminal,
  prefix: string,
  work: (session: Session, run: RunView) => Promise<number>,
): Promise<void> {
  return withApp(terminal, async (session) => {
    const { runId } = await session.app.call('run.find', { prefix })
    return work(session, await session.app.call('run.get', { runId }))
  })
}

export async function runSession(
  parts: Omit<Session, 'signal'>,
  work: (session: Session) => Promise<number>,
  close: (agents: 'leave' | 'stop') => Promise<void>,
): Promise<void> {
  const interruption = new Interruption()
  const { signal } = interruption
  try {
    process.exitCode = await work({ ...parts, signal })
  } catch (error) {
    if (!signal.aborted) throw error
  } finally {
    await close(interruption.agents)
  }
  if (signal.aborted) process.exitCode = interruption.exitCode
}

/** For a call that cannot be aborted: stops waiting for it when the command is interrupted. */
export function untilInterrupted<T>({ signal }: Session, call: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason))
    call.then(resolve, reject)
  })
}
