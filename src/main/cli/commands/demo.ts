import type { Command } from 'commander'
import { exitCodeFor } from '../exit-codes.ts'
import { watch } from '../follow.ts'
import { hasDisplay, openConsole } from '../open-console.ts'
import { showReview } from '../report.ts'
import { runSession, type Session } from '../session.ts'
import { runJson } from '../run-json.ts'
import { showRun } from '../show/run.ts'
import { styled } from '../show/text.ts'
import type { Terminal } from '../terminal.ts'
import { approve } from './review.ts'
import { showStart } from './run.ts'

export function addDemoCommand(program: Command, terminal: Terminal): void {
  program
    .command('demo')
    .description('a whole run with a scripted agent; needs no account')
    .option('--headless', 'run in this terminal, not in a window')
    .action(async ({ headless }: { headless?: boolean }) => {
      if (!headless && !program.getOptionValue('json')) {
        if (hasDisplay()) {
          process.exitCode = await openConsole({ demo: true })
          return
        }
        terminal.note(['There is no display, so the demo runs in this terminal.'])
      }
      const { openDemo } = await import('../../app/demo.ts')
      const demo = await openDemo({ env: process.env, surface: 'command line' })
      await runSession(
        { app: demo.app, terminal },
        (session) => play(session, demo.runId),
        () => demo.close(),
      )
    })
}

async function play(session: Session, runId: string): Promise<number> {
  const { app, terminal } = session
  const aside = (text: string): void => terminal.note([[styled('yellow', text)], ''])
  aside(
    'This is a demo: the agent is scripted, and no model is called. Git and the checks are real.',
  )
  let run = await app.call('run.get', { runId })
  terminal.note(showStart(run))
  run = await watch(session, run)
  if (run.status === 'review') {
    terminal.note(['', ...(await showReview(session, run)), ''])
    aside('A real run stops here for your review. The demo approves the plan.')
    await approve(session, run)
    run = await watch(session, run)
  }
  terminal.note([''])
  terminal.result(await runJson(app, run.id), [
    ...showRun(run),
    '',
    'To do this in a repository of your own: downbeat run SPEC',
  ])
  return exitCodeFor(run.status)
}
