import { join } from 'node:path'
import { recordLimit, recordQuota, refusingLimit, type Limit } from './account.ts'
import { logCall, type CallStart } from './calls.ts'
import { matches, taskOf } from './match.ts'
import type { Billing, Ending, Step, Turn } from './scenario.ts'
import { findSession, saveSession, type Tokens } from './sessions.ts'
import type { Stage } from './stage.ts'
import { drawNumber } from './state-files.ts'

export type Call = Omit<CallStart, 'id' | 'startedAt' | 'rule' | 'turn' | 'task' | 'resumed'>

export type Outcome =
  | { kind: 'done'; text: string }
  | { kind: 'fail'; text: string }
  | { kind: 'answer'; answer: Record<string, unknown> }
  | { kind: 'limit'; limit: Limit }
  | { kind: 'overloaded' | 'signed-out' | 'context-full' }

export type Failure = Exclude<Outcome, { kind: 'done' | 'answer' }>

/** One playing of one turn. Both players get theirs here, so they agree on what comes next. */
export interface Take {
  steps: Step[]
  billing: Billing
  tokens: Tokens
  sessionTokens: Tokens
  /** Whether the model answers at all, which it does not for an error with no step before it. */
  answers: boolean
  /** Records words that reach the model in mid-turn. */
  hear: (text: string) => void
  /** Records the end of the call. Null for a turn that hangs. */
  finish: (() => Outcome) | null
}

const USUAL_TOKENS = { input: 1200, output: 300 }
const NO_TOKENS = { input: 0, output: 0 }

export function beginTake(stage: Stage, call: Call): Take {
  const { provider } = call
  const { rules, accounts } = stage.scenario
  const session = findSession(stage, provider, call.session)
  const matching = rules.findIndex((rule) => matches(rule, call))
  const position = matching === -1 ? (session?.rule ?? -1) : matching
  const rule = rules[position]
  const task = taskOf(call.prompt) ?? session?.task ?? null

  const refusal = refusalOf(stage, call, rule !== undefined)
  const number = refusal
    ? null
    : drawNumber(join(stage.folder, 'turns', `${position}-${encodeURIComponent(task ?? '')}`))
  const turn = withTask((number && (rule?.turns[number - 1] ?? rule?.turns.at(-1))) || {}, task)
  const { steps = [], end = { done: 'Done.' } } = turn
  const succeeds = typeof end === 'object' && ('done' in end || 'answer' in end)
  const answers = !refusal && (succeeds || steps.length > 0)
  const tokens = answers ? (turn.tokens ?? USUAL_TOKENS) : NO_TOKENS
  const before = session?.tokens ?? NO_TOKENS
  const sessionTokens = {
    input: before.input + tokens.input,
    output: before.output + tokens.output,
  }

  const id = crypto.randomUUID()
  saveSession(stage, provider, call.session, {
    rule: position,
    task,
    cwd: call.cwd,
    tokens: sessionTokens,
  })
  if (turn.quota) recordQuota(stage, provider, turn.quota)
  logCall(stage.folder, {
    id,
    startedAt: Date.now(),
    rule: rule ? (rule.name ?? String(position)) : null,
    turn: number,
    task,
    resumed: session !== undefined,
    ...call,
  })

  const heard: string[] = []
  return {
    steps,
    billing: turn.billing ?? accounts?.[provider]?.billing ?? 'subscription',
    tokens,
    sessionTokens,
    answers,
    hear(text) {
      heard.push(text)
      logCall(stage.folder, { id, heard })
    },
    finish:
      end === 'hang'
        ? null
        : () => {
            const outcome = refusal ?? reach(stage, call, end)
            logCall(stage.folder, { id, finishedAt: Date.now(), ending: outcome.kind })
            return outcome
          },
  }
}

function refusalOf(stage: Stage, call: Call, hasRule: boolean): Outcome | null {
  if (stage.scenario.accounts?.[call.provider]?.signedIn === false) return { kind: 'signed-out' }
  const limit = refusingLimit(stage, call.provider, call.session)
  if (limit) return { kind: 'limit', limit }
  if (hasRule) return null
  const heading = call.prompt.trim().split('\n', 1)[0]
  return { kind: 'fail', text: `The scenario has no rule for the prompt "${heading}".` }
}

function reach(stage: Stage, call: Call, end: Exclude<Ending, 'hang'>): Outcome {
  if (typeof end === 'string') return { kind: end }
  if ('done' in end) return { kind: 'done', text: end.done }
  if ('fail' in end) return { kind: 'fail', text: end.fail }
  if ('answer' in end) return { kind: 'answer', answer: end.answer }
  const { resetsIn, window = 'fiveHour', lasting = false } = end.limit
  const resetsAt = resetsIn === undefined ? null : Math.ceil(Date.now() / 1000 + resetsIn)
  const limit = { window, resetsAt, lasting, session: call.session }
  recordLimit(stage, call.provider, limit)
  return { kind: 'limit', limit }
}

function withTask(turn: Turn, task: string | null): Turn {
  if (task === null) return turn
  return JSON.parse(JSON.stringify(turn), (_key, value: unknown) =>
    typeof value === 'string' ? value.replaceAll('{{task}}', () => task) : value,
  )
}
