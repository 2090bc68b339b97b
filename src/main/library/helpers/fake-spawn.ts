import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { jobFile, recordExit } from '../../process/job-files.ts'
import type { Ending, Job } from '../../process/job.ts'
import { parseJson } from '../../process/parse-json.ts'
import { createWatchdog } from '../../process/watchdog.ts'

export interface FakeRun {
  /** Short for the output of a call that ends well with this message, in either CLI's protocol. */
  reply?: string
  /** The CLI's output: its text, or its lines as objects. */
  stdout?: string | readonly object[]
  stderr?: string
  /** 0 by default. */
  exitCode?: number
  /** In place of an exit of its own. No time passes. */
  ending?: 'stalled' | 'timed-out' | 'lost'
}

export interface FakeCall extends Pick<Job, 'command' | 'args' | 'cwd' | 'env'> {
  prompt: string
}

export interface FakeSpawn {
  (job: Job): Promise<void>
  readonly calls: FakeCall[]
}

/** Stands in for the supervisor. Each call plays the next run, and one too many is an error. */
export function makeFakeSpawn(runs: readonly FakeRun[] | ((call: FakeCall) => FakeRun)): FakeSpawn {
  const calls: FakeCall[] = []
  async function spawn(job: Job): Promise<void> {
    const { dir, command, args, cwd, env, stdin } = job
    const call = { command, args, cwd, env, prompt: stdin ? readFileSync(stdin, 'utf8') : '' }
    calls.push(call)
    const run = typeof runs === 'function' ? runs(call) : runs[calls.length - 1]
    if (!run) throw new Error(`The fake spawn has no run for call ${calls.length}.`)

    const { stdout = run.reply === undefined ? '' : replyLines(call, run.reply) } = run
    const output =
      typeof stdout === 'string'
        ? stdout
        : stdout.map((line) => `${JSON.stringify(line)}\n`).join('')
    writeFileSync(jobFile(dir, 'output'), output)
    writeFileSync(jobFile(dir, 'stderr'), run.stderr ?? '')
    const watchdog = createWatchdog(job)
    const halt = output
      .split('\n')
      .map((line) => watchdog.line(parseJson(line)))
      .find(Boolean)
    const own: Ending = run.ending
      ? { reason: run.ending }
      : { reason: 'exited', code: run.exitCode ?? 0, signal: null }
    recordExit(dir, { ...(halt ?? own), startedAt: Date.now(), endedAt: Date.now() })
  }
  return Object.assign(spawn, { calls })
}

function replyLines({ command, args }: FakeCall, text: string): object[] {
  const session =
    args.find((_, index) => /^(--)?resume$/.test(args[index - 1] ?? '')) ?? randomUUID()
  if (command === 'codex') {
    return [
      { type: 'thread.started', thread_id: session },
      { type: 'item.completed', item: { id: 'item_0', type: 'agent_message', text } },
      { type: 'turn.completed', usage: {} },
    ]
  }
  const structured = args.includes('--json-schema') ? parseJson(text) : undefined
  return [
    { type: 'system', subtype: 'init', session_id: session, apiKeySource: 'none' },
    { type: 'assistant', message: { content: [{ type: 'text', text }] } },
    {
      type: 'result',
      subtype: 'success',
      is_error: false,
      result: text,
      structured_output: structured,
    },
  ]
}
