import { resolve } from 'node:path'
import { shellWord } from '../process/shell-word.ts'
import { codexUsage, recordReading } from './codex-rollout.ts'
import {
  applyChange,
  changeOf,
  contentOf,
  runCommand,
  type FileAction,
  type Ran,
} from './effects.ts'
import type { Voice } from './play.ts'
import type { Stage } from './stage.ts'
import type { Call, Failure, Take } from './take.ts'
import { printLine } from './terminal.ts'

/** The events of `codex exec --json`. Opening the voice prints the start of the stream. */
export function codexVoice(stage: Stage, take: Take, { session, cwd, readOnly }: Call): Voice {
  let items = 0
  const newItem = (fields: object): object => ({ id: `item_${items++}`, ...fields })
  const complete = (item: object): void => printLine({ type: 'item.completed', item })
  const say = (text: string): void => complete(newItem({ type: 'agent_message', text }))

  function start(fields: object): object {
    const item = newItem({ ...fields, status: 'in_progress' })
    printLine({ type: 'item.started', item })
    return item
  }

  async function command(text: string, run: () => Ran | Promise<Ran>): Promise<void> {
    const item = start({
      type: 'command_execution',
      command: `/bin/bash -lc ${shellWord(text)}`,
      aggregated_output: '',
      exit_code: null,
    })
    const { output, exitCode } = await run()
    const status = exitCode === 0 ? 'completed' : 'failed'
    complete({ ...item, aggregated_output: output, exit_code: exitCode, status })
  }

  function cat(path: string): Ran {
    const output = contentOf(resolve(cwd, path))
    if (output === null) return { output: `cat: ${path}: No such file or directory\n`, exitCode: 1 }
    return { output, exitCode: 0 }
  }

  // A patch that is refused, or does not apply, leaves no event.
  function patch(action: FileAction): void {
    const change = changeOf(action, cwd)
    if (readOnly || !change) return
    const kind = change.before === null ? 'add' : change.after === null ? 'delete' : 'update'
    const item = start({ type: 'file_change', changes: [{ path: change.path, kind }] })
    applyChange(change)
    complete({ ...item, status: 'completed' })
  }

  printLine({ type: 'thread.started', thread_id: session })
  printLine({ type: 'turn.started' })
  if (take.answers) recordReading(stage, session, take.sessionTokens, null)

  return {
    say,

    think: (text) => complete(newItem({ type: 'reasoning', text })),

    async act(action) {
      if ('read' in action) await command(`cat ${shellWord(action.read)}`, () => cat(action.read))
      else if ('run' in action) await command(action.run, () => runCommand(action.run, cwd))
      else if ('asks' in action) await command(action.asks, () => runCommand(action.asks, cwd))
      else if (!('denied' in action)) patch(action)
    },

    end(outcome) {
      if (outcome.kind === 'limit') recordReading(stage, session, take.sessionTokens, outcome.limit)
      if (outcome.kind !== 'answer' && outcome.kind !== 'done') {
        const message = errorMessage(outcome)
        printLine({ type: 'error', message })
        return printLine({ type: 'turn.failed', error: { message } })
      }
      say(outcome.kind === 'answer' ? JSON.stringify(outcome.answer) : outcome.text)
      printLine({ type: 'turn.completed', usage: codexUsage(take.sessionTokens) })
    },
  }
}

function errorMessage(outcome: Failure): string {
  switch (outcome.kind) {
    case 'limit':
      return `You’ve hit your usage limit. Try again ${whenOf(outcome.limit.resetsAt)}.`
    case 'overloaded':
      return 'Selected model is at capacity. Please try a different model.'
    case 'signed-out':
      return 'Your access token could not be refreshed because your refresh token has expired. Please log out and sign in again.'
    case 'context-full':
      return "Codex ran out of room in the model's context window. Start a new thread or clear earlier history before retrying."
    case 'fail':
      return JSON.stringify({ detail: outcome.text })
  }
}

/** Local time with no zone and no seconds, and a date only if it is not today's. */
function whenOf(resetsAt: number | null): string {
  if (resetsAt === null) return 'later'
  const reset = new Date(resetsAt * 1000)
  const time = reset.toLocaleTimeString('en-US', { timeStyle: 'short' }).replace(/\s/, ' ')
  if (reset.toDateString() === new Date().toDateString()) return `at ${time}`
  const day = reset.getDate()
  const suffix = (day < 11 || day > 13 ? ['th', 'st', 'nd', 'rd'][day % 10] : undefined) ?? 'th'
  const month = reset.toLocaleDateString('en-US', { month: 'short' })
  return `at ${month} ${day}${suffix}, ${reset.getFullYear()} ${time}`
}
