import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { inboxHooks } from '../../src/main/agents/claude/hooks.ts'
import { openInbox } from '../../src/main/process/inbox.ts'
import { runHooks } from '../../src/main/scripted/claude-hooks.ts'
import { callAgent } from '../../src/main/agents/call/call-agent.ts'
import { makeFakeSpawn } from '../../src/main/library/helpers/fake-spawn.ts'
import { readTranscript, searchTranscript } from '../../src/main/agents/transcript/transcript.ts'
import { runShellCommand } from '../../src/main/process/shell-command.ts'

const EVENTS = 100_000
const root = mkdtempSync(join(tmpdir(), 'downbeat-bench-'))
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!

async function timed(runs: number, work: () => Promise<unknown>): Promise<number> {
  const timings: number[] = []
  for (let run = 0; run < runs; run++) {
    const start = performance.now()
    await work()
    timings.push(performance.now() - start)
  }
  return median(timings)
}

const dir = join(root, 'call')
const spawn = makeFakeSpawn(() => ({
  stdout: Array.from({ length: EVENTS }, (_, n) => [
    {
      type: 'stream_event',
      event: { type: 'content_block_delta', delta: { text: 'word '.repeat(20) } },
    },
    {
      type: 'assistant',
      message: {
        id: `m${n}`,
        content: [{ type: 'text', text: `event ${n}. ${'word '.repeat(40)}` }],
      },
    },
  ]).flat(),
}))
await callAgent(
  { dir, provider: 'claude', cwd: root, prompt: 'Go', level: 'edit', env: {} },
  { spawn },
)

const open = await timed(9, () => readTranscript(dir))
const delay = monitorEventLoopDelay({ resolution: 1 })
delay.enable()
const search = await timed(3, async () => {
  const { matches } = await searchTranscript(dir, `event ${EVENTS - 1}.`)
  if (matches.length !== 1) throw new Error(`The search found ${matches.length} events.`)
})
delay.disable()

const notices: number[] = []
const command = await timed(15, async () => {
  const job = {
    dir: join(root, `job-${notices.length}`),
    cwd: root,
    env: process.env,
    timeoutMs: 60_000,
  }
  const { outcome, endedAt } = await runShellCommand({ ...job, command: 'exit 0' })
  if (outcome !== 'passed') throw new Error(`The command ended as ${outcome}.`)
  notices.push(Date.now() - endedAt)
})

openInbox(root)
const hooks = inboxHooks(root)
const hook = await timed(50, () => runHooks(hooks, 'PostToolUse', {}))
rmSync(root, { recursive: true })

const rows: [string, number, number?][] = [
  ['open the end of a 100,000-event transcript', open, 50],
  ['search all of it', search],
  ['longest stall of the event loop in a search', delay.max / 1e6, 50],
  ['notice that a keeper has finished', median(notices), 20],
  ['the hook after a tool call, with no note waiting', hook],
  ['an empty command under a keeper run from source', command],
]
console.table(
  rows.map(([what, ms, target]) => ({
    what,
    ms: Number(ms.toFixed(1)),
    ...(target && { 'target ms': target, met: ms <= target }),
  })),
)
