import { goesOn, type RunSummary } from '../../shared/views/run.ts'
import { EXIT, exitCodeFor } from './exit-codes.ts'
import { runJson } from './run-json.ts'
import type { Session } from './session.ts'
import { showNotice } from './show/run.ts'
import { showStatus } from './show/status.ts'
import { styled, table } from './show/text.ts'
import { timestamp } from './show/time.ts'

/** Drives every run that can move, and those that join meanwhile, until none can. */
export async function resumeAll(session: Session, { wait }: { wait: boolean }): Promise<number> {
  const { app, terminal, signal } = session
  const concerned = new Set((await app.call('runs.resume', {})).runIds)
  try {
    if (wait) await driveAll(session, concerned)
  } catch (error) {
    if (signal.aborted)
      terminal.note(['', 'Interrupted. Nothing is lost; to go on, run:', '  downbeat resume --all'])
    throw error
  }

  const runs = (await app.call('overview', {})).runs
    .filter(({ id, queued }) => concerned.has(id) || queued !== null)
    .toReversed()
  if (wait && concerned.size > 0) terminal.note([''])
  terminal.result(
    await Promise.all(runs.map(({ id }) => runJson(app, id))),
    runs.length === 0
      ? ['No run can move. "downbeat list" shows where each stands.']
      : table(runs.map((run) => [run.id, showStatus(run.status), `${run.title}: ${run.headline}`])),
  )
  const codes = wait ? runs.map(({ status }) => exitCodeFor(status)) : []
  return [EXIT.failed, EXIT.needsPerson].find((code) => codes.includes(code)) ?? EXIT.done
}

async function driveAll(session: Session, concerned: Set<string>): Promise<void> {
  const { app } = session
  const following = new Map<string, Promise<unknown>>()
  const { promise: failed, reject } = Promise.withResolvers<never>()
  const take = (runs: RunSummary[]): void => {
    for (const { id } of runs.filter((run) => goesOn(run) && !following.has(run.id))) {
      concerned.add(id)
      following.set(
        id,
        drive(session, id)
          .catch(reject)
          .finally(() => following.delete(id)),
      )
    }
  }
  const unsubscribe = app.subscribe(({ runs }) => take(runs))
  try {
    do {
      await Promise.race([failed, Promise.all(following.values())])
      take((await app.call('overview', {})).runs)
    } while (following.size > 0)
  } finally {
    unsubscribe()
  }
}

async function drive({ app, terminal, signal }: Session, runId: string): Promise<void> {
  let said = ''
  const noticed = new Set<string>()
  try {
    await app.follow(runId, {
      signal,
      until: (run) => !goesOn(run),
      onChange({ title, status, headline, notices, settled }) {
        if (headline === said) return
        said = headline
        const clock = styled('dim', `${timestamp(Date.now()).slice(-8)}  ${runId}  `)
        const news = notices.filter(({ id }) => !settled && id !== 'queued' && !noticed.has(id))
        for (const { id } of news) noticed.add(id)
        terminal.note([
          [clock, `${title}: `, showStatus(status, headline)],
          ...news.flatMap(showNotice),
        ])
      },
    })
  } catch (error) {
    // A run that is deleted while it waits is no reason to drop the others.
    const { runs } = await app.call('overview', {})
    if (signal.aborted || runs.some(({ id }) => id === runId)) throw error
  }
}
