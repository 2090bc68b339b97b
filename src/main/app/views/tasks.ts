import { SIZE_WEIGHTS } from '../../../shared/plan/schema.ts'
import { simulate } from '../../../shared/plan/simulate.ts'
import { type Span, type TaskDetail, type TaskView, wentWrong } from '../../../shared/views/task.ts'
import { tokensByRole } from '../../capacity/tokens.ts'
import { readPace } from '../../runs/forecast.ts'
import { blocksInTheWay } from '../../runs/obstacles.ts'
import type { RunRows } from '../../runs/run-rows.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { CallRow, CheckRow } from '../../store/rows/work.ts'
import type { Tools } from '../../store/tools.ts'
import { inWords } from '../../tasks/agent/refusals.ts'
import { evidenceOf, undeclaredIn } from '../../tasks/evidence.ts'
import { graphOf } from '../../tasks/graph.ts'
import { taskOfOwner } from '../../tasks/review/owner.ts'
import {
  agentOf,
  attemptId,
  holdOf,
  isActive,
  isOpen,
  isUndone,
  type Task,
} from '../../tasks/state.ts'
import { actionsOn } from '../../tasks/step/step.ts'
import { whyNotUndone, whyNoUndo } from '../../tasks/undo/rules.ts'
import { agentOfCall } from '../../turns/follow-call.ts'
import { worktreeOf } from '../../workspace/worktrees.ts'
import type { Viewer } from '../backend.ts'
import { machineView } from './machine.ts'
import { taskStatus } from './task-status.ts'

export function taskViews(
  tools: Viewer,
  rows: RunRows,
  calls: CallRow[],
  checks: CheckRow[],
): TaskView[] {
  const { run, tasks } = rows
  const callsOf = Map.groupBy(calls, ({ owner }) => taskOfOwner(owner))
  const checksOf = Map.groupBy(
    checks.flatMap((check) => check.tasks.map((row) => ({ row, ...check }))),
    ({ row }) => row,
  )
  const withWorktrees = new Set(tools.store.worktrees.of(run.id).map(({ user, at }) => at && user))
  const mayUndo = !whyNoUndo(rows)
  const views = tasks.map((row): TaskView => {
    const { task, wave, files } = row
    const own = callsOf.get(row.id) ?? []
    const judged = checksOf.get(row.id) ?? []
    const attempt = isActive(row) ? tools.engine.run(attemptId(row)) : undefined

    return {
      id: task.id,
      title: task.title,
      size: task.size,
      wave,
      ...agentsOf(run, row, own),
      ...taskStatus(rows, row, attempt, {
        traits: tools.taskMachine.traits,
        isChecking: judged.at(-1)?.result === 'running',
      }),
      hold: isOpen(row) && !run.cancelled ? holdOf(row) : null,
      actions: run.cancelled ? [] : actionsOn(row, withWorktrees.has(row.id)),
      attempt: row.attempt,
      tokens: own.reduce((sum, { tokens }) => sum + tokens, 0),
      tokensByRole: tokensByRole(own),
      spans: spansOf(own, judged, isOpen(row) && !run.cancelled),
      forecast: null,
      files,
      undeclared: undeclaredIn(row),
      evidence: evidenceOf(row, run.settings),
      conflicts: row.conflicts,
      denials: row.denials,
      refusals: row.refusals.map(inWords),
      blocked: row.blockedBy !== null,
      undone: isUndone(row),
      canUndo: mayUndo && !whyNotUndone(row),
      undoes:
        row.origin.kind === 'undo'
          ? row.origin.targets.map((target) => tools.store.tasks.require(target.row).task.id)
          : [],
    }
  })
  return withForecast(tools, rows, views)
}

/** The settings say who works next. Who did the work, or is doing it, only the calls can tell. */
function agentsOf(run: RunRow, row: Task, calls: CallRow[]): Pick<TaskView, 'agent' | 'nextAgent'> {
  const next = agentOf(run, row)
  const last = calls.findLast(({ owner }) => owner === row.id)
  const isPast = !isOpen(row) || run.cancelled || row.state.is === 'landing'
  const agent = last && (isPast || last.endedAt === null) ? agentOfCall(last) : next
  return { agent, ...(agent !== next && { nextAgent: next }) }
}

function spansOf(calls: CallRow[], checks: CheckRow[], goesOn: boolean): Span[] {
  const ofCalls = calls.flatMap(
    ({ kind, startedAt: start, endedAt: end, verdict }, index): Span[] => {
      const resumedAt = calls[index + 1]?.startedAt ?? null
      const parked = verdict === 'limited' && end !== null && (resumedAt !== null || goesOn)
      const work: Span = {
        kind: kind === 'repair' || kind === 'review' ? kind : 'work',
        start,
        end,
      }
      return parked ? [work, { kind: 'limit', start: end, end: resumedAt }] : [work]
    },
  )
  const ofChecks = checks.map((check): Span => ({
    kind: wentWrong(check) ? 'failed-check' : 'check',
    start: check.startedAt,
    end: check.endedAt,
  }))
  return [...ofCalls, ...ofChecks].sort((a, b) => a.start - b.start)
}

/** Plays the scheduler forward from now, at this machine's usual pace. */
function withForecast({ store }: Tools<'store'>, rows: RunRows, views: TaskView[]): TaskView[] {
  const { run, tasks, now, failedWave } = rows
  const goesOn = tasks.some(isOpen) && !run.cancelled && !run.paused && !Number.isFinite(failedWave)
  // Nobody knows when a worker will come.
  const pace = goesOn && !rows.hindrance ? readPace(store) : null
  if (!pace) return views

  const worked = ({ spans }: TaskView): number =>
    spans.reduce(
      (sum, { kind, start, end }) => (kind === 'limit' ? sum : sum + (end ?? now) - start),
      0,
    )
  const { spans } = simulate(graphOf(tasks), {
    agents: run.settings.agents,
    scheduling: run.settings.scheduling,
    duration: ({ size }) => SIZE_WEIGHTS[size] * pace.mid,
    done: new Set(tasks.flatMap((row) => (isOpen(row) ? [] : row.task.id))),
    running: new Map(
      views
        .filter((_, at) => tasks[at] && isActive(tasks[at]))
        .map((view) => [view.id, worked(view)]),
    ),
  })
  const reopensAt = Math.max(
    now,
    ...blocksInTheWay(rows)
      .keys()
      .map(({ probeAt }) => probeAt ?? 0),
  )
  const expected = new Map(spans.map((span) => [span.node.id, span]))
  return views.map((view) => {
    const span = expected.get(view.id)
    const from = view.status === 'limited' || view.status === 'queued' ? reopensAt : now
    return span
      ? { ...view, forecast: { start: from + Math.max(0, span.start), end: from + span.end } }
      : view
  })
}

export function taskDetail(tools: Viewer, row: TaskRow): TaskDetail {
  const { store, engine } = tools
  const attempt = engine.run(attemptId(row))
  const { settings, commands } = store.runs.require(row.runId)
  const checks = store.checks.of(row.runId).filter(({ tasks }) => tasks.includes(row.id))
  // A tick beside checks that were left to the merge queue would say that they had passed.
  const isUnchecked = commands.checks.length > 0 && !checks.some(({ stage }) => stage === 'task')
  function isOff(state: string): boolean {
    const traits = tools.taskMachine.traits[state]
    if (traits?.passedUnchecked) return isUnchecked && attempt?.state !== state
    return traits?.isOff?.(settings) === true
  }
  return {
    task: row.task,
    pipeline: attempt
      ? machineView(
          engine,
          attempt,
          attempt.wait !== null && !['landing', 'review'].includes(attempt.wait.name),
          isOff,
        )
      : null,
    calls: numberRepairs(
      store.calls.of(row.runId).filter(({ owner }) => taskOfOwner(owner) === row.id),
    ),
    checks,
    worktree: row.base ? (worktreeOf(tools, row.runId, row.id)?.path ?? null) : null,
    summary: row.summary,
    notes: row.notes,
  }
}

function numberRepairs(calls: CallRow[]): CallRow[] {
  const turns = [...new Set(calls.flatMap(({ label, turn }) => (label === 'Repair' ? turn : [])))]
  return calls.map((call) =>
    call.label === 'Repair' ? { ...call, label: `Repair ${turns.indexOf(call.turn) + 1}` } : call,
  )
}
