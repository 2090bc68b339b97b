// The scripted agent in place of `claude`.
import { readClaudeOptions, type ClaudeOptions } from './claude-options.ts'
import { CLAUDE_VERSION, claudeVoice } from './claude-voice.ts'
import { play } from './play.ts'
import { findSession } from './sessions.ts'
import { openStage, type Stage } from './stage.ts'
import { beginTake } from './take.ts'
import { printLine, readInput, refuse } from './terminal.ts'

process.on('SIGTERM', () => process.exit(143))
process.exitCode = await main(process.argv.slice(2))

async function main(argv: string[]): Promise<number> {
  if (argv[0] === '--version' || argv[0] === '-v') {
    console.log(`${CLAUDE_VERSION} (Claude Code)`)
    return 0
  }
  const stage = openStage(process.env.DOWNBEAT_SCENARIO)
  if (/^auth status( --json)?$/.test(argv.join(' '))) return printStatus(stage)
  const options = readClaudeOptions(argv)
  return 'error' in options ? refuse(options.error) : answer(stage, options, argv)
}

function printStatus({ scenario }: Stage): number {
  const { signedIn = true, billing } = scenario.accounts?.claude ?? {}
  const login =
    billing === 'api-key' || process.env.ANTHROPIC_API_KEY
      ? { loggedIn: true, authMethod: 'api_key', apiKeySource: 'ANTHROPIC_API_KEY' }
      : signedIn
        ? { loggedIn: true, authMethod: 'claude.ai', email: null, subscriptionType: 'max' }
        : { loggedIn: false, authMethod: 'none' }
  console.log(JSON.stringify({ ...login, apiProvider: 'firstParty' }, null, 2))
  return login.loggedIn ? 0 : 1
}

async function answer(stage: Stage, options: ClaudeOptions, argv: string[]): Promise<number> {
  const { session, resume, tools } = options
  const isKnown = findSession(stage, 'claude', session) !== undefined
  if (isKnown && !resume) return refuse(`Error: Session ID ${session} is already in use.`)
  if (resume && !isKnown) return refuseResume(session)
  const prompt = options.prompt ?? (await readInput())
  if (!prompt.trim()) {
    return refuse(
      'Error: Input must be provided either through stdin or as a prompt argument when using --print',
    )
  }

  const cwd = process.cwd()
  const take = beginTake(stage, {
    provider: 'claude',
    pid: process.pid,
    session,
    readOnly: !tools.includes('Write'),
    cwd,
    argv,
    prompt,
    slot: process.env.DOWNBEAT_SLOT ?? null,
  })
  return play(stage, take, cwd, claudeVoice(stage, take, options))
}

function refuseResume(session: string): number {
  const message = `No conversation found with session ID: ${session}`
  printLine({
    type: 'result',
    subtype: 'error_during_execution',
    is_error: true,
    num_turns: 0,
    session_id: session,
    total_cost_usd: 0,
    usage: {
      input_tokens: 0,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      output_tokens: 0,
    },
    permission_denials: [],
    errors: [message],
    startup_failure_reason: 'resume_target_not_found',
  })
  return refuse(message)
}
