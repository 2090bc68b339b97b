import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { code } from '../../../shared/markdown.ts'
import { describeOpenings, widen } from '../../../shared/sandbox.ts'
import {
  FIXED_AT_START,
  isConfined,
  otherProviders,
  type RunSettings,
} from '../../../shared/settings.ts'
import { hasEnded, isStopped } from '../../../shared/views/run.ts'
import { listInProse } from '../../../shared/wording.ts'
import { askForProbe } from '../../capacity/blocks.ts'
import { forgetRun } from '../../capacity/learn-from-call.ts'
import { endFollowing } from '../../delivery/pull-request/record.ts'
import { tipOf } from '../../landing/head.ts'
import { sandboxProblem } from '../../process/sandbox/availability.ts'
import { requireWorkers } from '../../remote/findings.ts'
import { keepPlan } from '../../runs/drive/planner.ts'
import { blocksToProbe } from '../../runs/obstacles.ts'
import { readRunRows } from '../../runs/run-rows.ts'
import { standIn, switchProvider } from '../../runs/switch-provider.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { tasksOf, tellTask } from '../../tasks/rows.ts'
import { isTakenOver } from '../../tasks/state.ts'
import { WORKTREE_STAYS } from '../../tasks/step/moves.ts'
import { act, arrange, type Backend, decide, requireRun } from '../backend.ts'
import { requireKnownServers } from '../mcp-servers.ts'
import { requireProviders } from '../preflight.ts'
import { refusalOf } from '../run-rules.ts'
import { requireSummary } from '../views/summary.ts'

type Steering =
  `run.${'pause' | 'resume' | 'cancel' | 'first' | 'configure' | 'switchProvider' | 'dropFailingChecks' | 'allowBlocked' | 'replan' | 'keepPlan'}`

export function steeringHandlers(backend: Backend): Handlers<Steering | 'runs.resume'> {
  const { store } = backend
  return {
    'run.pause': ({ runId }) => pauseRun(backend, runId),

    async 'run.resume'({ runId }) {
      if (!(await hasLostItsBranch(backend, runId)))
        return act(backend, runId, 'resume', (run) => resume(backend, run))
      decide(backend, runId, () => resume(backend, store.runs.patch(runId, { tipSeen: false })))
    },

    'runs.resume': () =>
      store.atomically(() => {
        const runIds = store.index
          .all()
          .filter((run) => !run.archived && isStopped(run) && !refusalOf(backend, run.id, 'resume'))
          .map(({ id }) => id)
        for (const id of runIds) decide(backend, id, (run) => resume(backend, run))
        return { runIds }
      }),

    'run.cancel': ({ runId }) =>
      act(backend, runId, 'cancel', () => {
        store.runs.patch(runId, {
          cancelled: true,
          paused: false,
          trouble: null,
          replan: null,
          keepPlan: false,
          endedBeforeReplan: null,
        })
        if (store.pullRequests.get(runId)?.following)
          endFollowing(store, runId, 'The run was cancelled.')
        forgetRun(store, runId)
        return `Cancelled the run.${store.tasks.of(runId).some(isTakenOver) ? ` ${WORKTREE_STAYS}` : ''}`
      }),

    'run.first': ({ runId, first }) =>
      arrange(backend, runId, 'first', () => {
        for (const other of first ? store.runs.all() : []) {
          if (other.first) store.runs.patch(other.id, { first: false })
        }
        store.runs.patch(runId, { first })
        return first ? 'Put the run first in line for agents.' : 'Put the run back in its turn.'
      }),

    async 'run.configure'({ runId, settings }) {
      const { settings: before, repo } = requireRun(backend, runId)
      const servers = { wanted: settings.mcpServers, before: before.mcpServers }
      await requireKnownServers(backend, servers, [repo.root])
      const entersSandbox = !isConfined(before) && isConfined({ ...before, ...settings })
      const problem = entersSandbox && (await sandboxProblem(await backend.env))
      if (problem) throw new InputError(problem)
      const wanted = { ...requireRun(backend, runId), settings: { ...before, ...settings } }
      const moves = wanted.settings.temporal !== before.temporal
      if (moves || 'remote' in settings || 'travel' in settings)
        await requireWorkers(backend, wanted, backend.closing)
      decide(backend, runId, (run) => {
        const next: RunSettings = { ...run.settings, ...settings }
        const fixed = FIXED_AT_START.filter((key) => next[key] !== run.settings[key])
        if (fixed.length > 0)
          throw new InputError(`${listInProse(fixed)} can be set only when a run starts.`)
        store.runs.patch(runId, { settings: next, ...(moves && { workerPlatform: null }) })
        // What passed or failed at the other level proves nothing of this one, nor does a failure elsewhere.
        const differs = moves || next.permissions !== before.permissions
        if (entersSandbox || (run.baseline === 'failed' && differs))
          store.runs.patch(runId, { baseline: 'running', baselineFailures: [] })
        return `Changed the run's settings: ${Object.entries(settings)
          .map(([key, value]) => `${key} ${JSON.stringify(value)}`)
          .join(', ')}.`
      })
    },

    'run.allowBlocked': ({ runId }) =>
      decide(backend, runId, ({ baselineFailures, commands }) => {
        const blocked = baselineFailures.flatMap((failure) => failure.blocked ?? [])
        if (blocked.length === 0)
          throw new InputError(
            'The sandbox blocked nothing on the base commit that can be allowed. Name the task that was refused.',
          )
        store.runs.patch(runId, {
          commands: { ...commands, sandbox: widen(commands.sandbox, blocked) },
          baseline: 'running',
          baselineFailures: [],
        })
        return `Allowed ${describeOpenings(blocked)} for the rest of the run.`
      }),

    async 'run.switchProvider'({ runId, from }) {
      const to =
        standIn(readRunRows(store, requireRun(backend, runId).id), from) ?? otherProviders(from)[0]
      if (!to) throw new InputError('There is no other CLI to continue on.')
      await requireProviders(backend, [to], requireRun(backend, runId).repo.root)
      decide(backend, runId, (run) => switchProvider(store, run, { from, to }))
    },

    'run.dropFailingChecks': ({ runId }) =>
      decide(backend, runId, ({ baseline, baselineFailures, commands }) => {
        if (baseline !== 'failed') throw new InputError('No command fails on the base commit.')
        const failing = baselineFailures.map(({ command }) => command)
        const rest = (list: string[]): string[] =>
          list.filter((command) => !failing.includes(command))
        store.runs.patch(runId, {
          commands: {
            ...commands,
            setup: rest(commands.setup),
            checks: rest(commands.checks),
            quickChecks: rest(commands.quickChecks),
          },
          baseline: 'running',
          baselineFailures: [],
        })
        return `Chose to go on without ${listInProse(failing.map(code))}.`
      }),

    'run.replan': ({ runId, note }) =>
      act(backend, runId, 'replan', (run) => {
        store.runs.patch(runId, {
          replan: { note: note?.trim() || null },
          pausedBeforeReplan: run.replan ? run.pausedBeforeReplan : run.paused,
          endedBeforeReplan: run.endedBeforeReplan ?? requireSummary(store, runId).endedAt,
          paused: false,
          trouble: null,
        })
        return `Asked for the rest to be planned again${note ? `: “${note}”` : '.'}`
      }),

    'run.keepPlan': ({ runId }) =>
      act(backend, runId, 'keepPlan', () => giveUpReplan(backend, runId)),
  }
}

export function pauseRun(backend: Backend, runId: string): void {
  act(backend, runId, 'pause', () => {
    backend.store.runs.patch(runId, ({ report }) => ({
      paused: true,
      pausedAfterWave: false,
      report: report?.state === 'working' ? { ...report, heedsPause: true } : report,
    }))
    return 'Paused the run.'
  })
}

export function giveUpReplan(backend: Backend, runId: string): string {
  keepPlan(backend, backend.store.runs.patch(runId, { keepPlan: true }))
  return 'Gave up the re-plan, and kept the earlier plan.'
}

/** A run that has ended has something to resume once its branch is deleted or moved. No row shows that. */
async function hasLostItsBranch(backend: Backend, runId: string): Promise<boolean> {
  const run = requireRun(backend, runId)
  if (run.cancelled || run.approved === null) return false
  return hasEnded(requireSummary(backend.store, runId).status) && (await tipOf(run)) !== run.head
}

/** Clears whatever has stopped the run, short of a task that is held for an answer. */
function resume(backend: Backend, run: RunRow): string {
  const { store, engine, surface } = backend
  const { id } = run
  const { status } = requireSummary(store, id)
  const retryBaseline = run.baseline === 'failed' && {
    baseline: 'running' as const,
    baselineFailures: [],
  }
  store.runs.patch(id, { paused: false, trouble: null, ...retryBaseline })
  if (engine.run(id)?.status === 'needs-human') engine.continueRun(id, undefined, surface)
  for (const task of status === 'failed' || status === 'partial' ? tasksOf(store, id) : []) {
    tellTask(store, task.id, { type: 'requeued' })
  }
  askForProbe(store, blocksToProbe(readRunRows(store, id)))
  return 'Resumed the run.'
}
