// The scripted agent in place of `codex`.
import { resolve } from 'node:path'
import { serveRateLimits } from './codex-app-server.ts'
import { readCodexOptions, type CodexOptions } from './codex-options.ts'
import { codexVoice } from './codex-voice.ts'
import { play } from './play.ts'
import { findSession, isUuid } from './sessions.ts'
import { openStage, type Stage } from './stage.ts'
import { beginTake } from './take.ts'
import { readInput, refuse } from './terminal.ts'

process.on('SIGTERM', () => process.exit(1))
process.exitCode = await main(process.argv.slice(2))

async function main(argv: string[]): Promise<number> {
  if (argv[0] === '--version' || argv[0] === '-V') {
    console.log('codex-cli 0.177.3')
    return 0
  }
  const stage = openStage(process.env.DOWNBEAT_SCENARIO)
  if (argv.join(' ') === 'login status') return printStatus(stage)
  if (argv.join(' ') === 'app-server') return serveRateLimits(stage)
  const options = readCodexOptions(argv)
  return 'error' in options ? refuse(options.error, 2) : answer(stage, options, argv)
}

function printStatus({ scenario }: Stage): number {
  const { signedIn = true, billing } = scenario.accounts?.codex ?? {}
  if (!signedIn) return refuse('Not logged in')
  console.error(`Logged in using ${billing === 'api-key' ? 'an API key - ***' : 'ChatGPT'}`)
  return 0
}

async function answer(stage: Stage, options: CodexOptions, argv: string[]): Promise<number> {
  // Like the real one, it takes an id that is no UUID for a thread's name, and starts afresh.
  const resumed = options.resume && isUuid(options.resume) ? options.resume : undefined
  const earlier = resumed ? findSession(stage, 'codex', resumed) : undefined
  if (resumed && !earlier) {
    return refuse(
      `Error: thread/resume: thread/resume failed: no rollout found for thread id ${resumed} (code -32600)`,
    )
  }
  const prompt = options.prompt ?? (await readInput())
  if (!prompt.trim()) return refuse('No prompt provided via stdin.')

  const call = {
    provider: 'codex' as const,
    pid: process.pid,
    session: resumed ?? crypto.randomUUID(),
    readOnly: options.readOnly,
    cwd: resolve(options.cwd ?? earlier?.cwd ?? '.'),
    argv,
    prompt,
    slot: process.env.DOWNBEAT_SLOT ?? null,
  }
  const take = beginTake(stage, call)
  return play(stage, take, call.cwd, codexVoice(stage, take, call))
}
