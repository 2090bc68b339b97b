import { levelOf } from '../../shared/settings.ts'
import { callAgent } from '../agents/call/call-agent.ts'
import type { AgentCall, CallResult } from '../agents/call/call.ts'
import { providers } from '../agents/registry.ts'
import { stopWhen } from '../capacity/halts.ts'
import { learnFromCall, reopen } from '../capacity/learn-from-call.ts'
import { PAYERS, readingsOf, recordQuota, updateProvider } from '../capacity/providers.ts'
import type { Control } from '../process/control.ts'
import { hasInbox, openInbox } from '../process/inbox.ts'
import { setTerms } from '../process/requests.ts'
import { hasStarted, isRunning } from '../process/supervisor.ts'
import { jobFolder } from '../store/places.ts'
import type { CallRow } from '../store/rows/work.ts'
import { readSettings } from '../store/settings.ts'
import type { Tools } from '../store/tools.ts'
import { worktreeVariables } from '../workspace/environment.ts'
import { putReadablePlaceholders, removeReadablePlaceholders } from '../workspace/placeholders.ts'
import { sandboxOf } from '../workspace/sandbox.ts'
import type { Worktree } from '../workspace/worktree.ts'
import { patienceMs } from './patience.ts'
import { tendInbox } from './tend-inbox.ts'

/** One request to an agent. */
export interface Turn extends Pick<CallRow, 'runId' | 'owner' | 'kind' | 'label' | 'attempt'> {
  /** Names the request, so that no call is paid for twice. */
  key: string
  /** Read before each call, since a person may choose another meanwhile. */
  agent(): string
  worktree: Worktree
  options: Pick<AgentCall, 'level' | 'effort' | 'allow' | 'mcpServers' | 'schema'>
  /** Whether it goes on in the session of the owner's earlier turns in this attempt. */
  sharesSession: boolean
  prompt(call: CallRow): string
  /** The waiting notes, for the prompt of a call that begins. */
  takeNotes?(): string[]
  conversation?: Conversation
}

/** What passes between a person and a call at work. */
export interface Conversation {
  /** Whether something waits that only the next call can be told. */
  interrupts(call: CallRow): boolean
  /** Brings the rows and the call's inbox into step. */
  relay(call: CallRow): void
  /** The same for the last time, in the transaction that records the call's end. */
  close(call: CallRow): void
}

const MINUTE = 60_000

export const agentOfCall = ({ provider, model }: CallRow): string =>
  model ? `${provider}:${model}` : provider

/** Starts a recorded call, or reattaches to it, or collects it; and records how it ended. */
export async function followCall(
  tools: Tools<'store' | 'home' | 'env'>,
  turn: Turn,
  call: CallRow,
  { signal, halted }: Control,
): Promise<void> {
  const { store } = tools
  const run = store.runs.require(call.runId)
  const { settings, repo } = run
  const dir = jobFolder(tools, call)
  const request: AgentCall = {
    ...turn.options,
    // A person may have changed the level since the turn began.
    ...(turn.options.level !== 'read-only' && {
      level: levelOf(settings),
      sandbox: await sandboxOf(tools, run, turn.worktree),
    }),
    dir,
    provider: call.provider,
    model: call.model ?? undefined,
    resume: call.resume ?? undefined,
    cwd: turn.worktree.path,
    checkout: repo.root,
    prompt: hasStarted(dir) ? '' : turn.prompt(call),
    env: { ...(await tools.env), ...(await worktreeVariables(store, run, turn.worktree, 'agent')) },
    billing: readSettings(store).billing[call.provider],
    timeoutMs: settings.agentTimeoutMinutes * MINUTE,
    stallMs: settings.stallMinutes * MINUTE,
  }

  const { conversation } = turn
  if (conversation && providers.get(call.provider).readsInbox && !hasStarted(dir)) {
    openInbox(dir)
    setTerms(dir, { patienceMs: patienceMs(request.env), allowed: run.commands.allow })
  }

  const hasPlaceholders = request.sandbox && call.provider === 'claude'
  if (hasPlaceholders && !hasStarted(dir)) putReadablePlaceholders(request.cwd)

  let probe = store.slots.get(call.owner)?.probe === true
  const answered = callAgent(request, {
    signal,
    // The readings of a call that ended while the app was away are as old as its end.
    onQuota(quota) {
      if (!isRunning(dir)) return
      recordQuota(store, call.provider, quota, store.now())
      if (store.calls.get(call.id)?.readings.length === 0)
        store.calls.patch(call.id, { readings: readingsOf(quota, store.now()) })
    },
    // The model's first word shows that the provider is back; the others need not wait for its last.
    onEvent: !probe
      ? undefined
      : ({ type }) => {
          if (!probe || type === 'notice') return
          probe = false
          store.atomically(() => {
            reopen(store, call.runId, agentOfCall(call))
            store.slots.patch(call.owner, { probe })
          })
        },
  })
  const tended =
    conversation && hasInbox(dir)
      ? tendInbox(store, dir, () => conversation.relay(call), answered)
      : answered
  const mustStop = (): boolean => halted() || conversation?.interrupts(call) === true
  const result = await stopWhen(store, dir, mustStop, tended)
  if (hasPlaceholders) removeReadablePlaceholders(request.cwd)
  store.atomically(() => {
    recordEnd(tools, store.calls.require(call.id), result, probe)
    conversation?.close(store.calls.require(call.id))
  })
}

function recordEnd(
  tools: Tools<'store' | 'home'>,
  call: CallRow,
  result: CallResult,
  probe: boolean,
): void {
  const { store } = tools
  const started = hasStarted(jobFolder(tools, call))
  const { verdict, tokens, sessionId, payer, endedAt } = result
  const refused = learnFromCall(
    store,
    { ...call, agent: agentOfCall(call), probe, started },
    result,
  )
  recordQuota(store, call.provider, result.quota, endedAt)
  if (payer) updateProvider(store, call.provider, { payer: PAYERS[payer] })
  store.calls.put({
    ...call,
    endedAt: Math.max(endedAt, call.startedAt),
    verdict: refused && verdict.kind === 'failed' ? 'passing-fault' : verdict.kind,
    message: verdict.kind === 'done' ? '' : verdict.message,
    sessionId,
    // What is read from the cache is counted again on every request, and would dwarf the rest.
    tokens: tokens.input + tokens.output,
    readings: [...call.readings, ...readingsOf(result.quota, endedAt)],
  })
  store.slots.remove(call.owner)
}
