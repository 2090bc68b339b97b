import { PROVIDER_NAMES } from '../../../shared/settings.ts'
import type { HistoryEntry } from '../../../shared/views/run.ts'
import { count } from '../../../shared/wording.ts'
import type { ConductorState } from '../../conductor/state.ts'
import type { Transition } from '../../engine/run.ts'
import { conductorState, type Downbeat } from '../../planning/conductor-state.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { CallRow } from '../../store/rows/work.ts'
import type { TaskMachine } from '../../tasks/pipeline.ts'
import { taskOfOwner } from '../../tasks/review/owner.ts'
import { attemptId } from '../../tasks/state.ts'
import type { Viewer } from '../backend.ts'

const DOWNBEAT = 'Downbeat'

/** The machines' transitions, people's decisions and the providers' refusals, oldest first. */
export function historyOf(tools: Viewer, runId: string): HistoryEntry[] {
  const { store, engine } = tools
  const tasks = store.tasks.of(runId)
  const taskIds = new Map(tasks.map(({ id, task }) => [id, task.id]))
  const describe = conductorWords(conductorState(tools, runId))
  const { settings, commands } = store.runs.require(runId)
  const traits = Object.fromEntries(
    Object.entries(tools.taskMachine.traits).filter(([, step]) => !step?.isOff?.(settings)),
  )
  const attemptsOf = (task: TaskRow): Transition[] =>
    Array.from({ length: task.attempt }, (_, at) =>
      engine.audit(attemptId({ ...task, attempt: at + 1 })),
    ).flat()

  const atGates = store.checks.of(runId).filter(({ stage }) => stage === 'task')
  const wasChecked = ({ id }: TaskRow, from: number, to: number): boolean =>
    commands.checks.length === 0 ||
    atGates.some(
      ({ tasks, endedAt }) => tasks.includes(id) && endedAt && endedAt >= from && endedAt <= to,
    )

  return [
    ...store.events.of(runId).map(({ at, by, text, taskId }): HistoryEntry => {
      const actor = by
        ? `You, ${by === 'console' ? 'in the console' : 'on the command line'}`
        : DOWNBEAT
      return { at, actor, kind: by ? 'decision' : 'event', text, taskId, changed: [] }
    }),
    ...engine.audit(runId).flatMap((transition) => entryOf(transition, null, describe(transition))),
    ...tasks.flatMap((task) =>
      attemptsOf(task).flatMap((step, at, steps) => {
        const wasUnchecked = (): boolean => !wasChecked(task, steps[at - 1]?.at ?? 0, step.at)
        return entryOf(step, task.task.id, taskWords(traits, task, step, wasUnchecked))
      }),
    ),
    ...store.calls
      .of(runId)
      .flatMap((call) => interruption(call, taskIds.get(taskOfOwner(call.owner)) ?? null)),
  ].sort((a, b) => a.at - b.at)
}

function entryOf(
  { at, from, to }: Transition,
  taskId: string | null,
  text: string | null,
): HistoryEntry[] {
  const changed = from === null || from === to ? [] : [`${inWords(from)} → ${inWords(to)}`]
  return text === null ? [] : [{ at, actor: DOWNBEAT, kind: 'transition', text, taskId, changed }]
}

const inWords = (state: string): string =>
  state.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase()

function interruption(
  { provider, verdict, message, endedAt }: CallRow,
  taskId: string | null,
): HistoryEntry[] {
  if (endedAt === null || verdict === 'done' || verdict === 'cancelled') return []
  return [
    {
      at: endedAt,
      actor: PROVIDER_NAMES[provider],
      kind: 'event',
      text: message,
      taskId,
      changed: [],
    },
  ]
}

/** The function must be given the transitions in order, as it counts the versions that they add. */
function conductorWords({
  versions,
}: ConductorState<Downbeat>): (transition: Transition) => string | null {
  let made = 0
  return ({ from, outcome, label, detail, changed }) => {
    const added =
      changed.includes('versions') && (outcome !== 'start' || versions[0]?.origin === 'brought')
    const version = added ? versions[made++] : undefined
    if (version) {
      const { plan, score, origin, discarded } = version
      const how = {
        generated: 'was drafted',
        refined: 'was refined',
        constrained: 'follows your constraints',
        edited: 'is your edit',
        brought: 'was brought',
      }
      const facts = `${count(plan.tasks.length, 'task')}, score ${score.parallelizationScore}`
      return `Version ${version.version} ${how[origin]}: ${facts}.${discarded ? ` It was discarded. ${discarded}` : ''}`
    }
    if (outcome === 'needsHuman' || outcome === 'fatal') return detail
    if (outcome === 'reenter') return REENTRIES[label ?? ''] ?? null
    if (outcome === 'cancel') return 'The run ended.'
    return outcome === 'ok' ? (EDGES[`${from} ${label}`] ?? null) : null
  }
}

const REENTRIES: Record<string, string> = {
  awaitWave: 'The run was taken up again.',
  replan: 'The rest of the work went back to the planner.',
  keepPlan: 'The run went back to its earlier plan.',
  review: 'The plan went back to review unchanged.',
}

const EDGES: Record<string, string> = {
  'scoreGate below threshold': 'The score is under the threshold, so the plan is refined.',
  'scoreGate ready': 'The plan went to review.',
  'scoreGate no review': 'The plan goes ahead without review.',
  'review approve': 'The review ended in approval.',
  'review refine': 'The plan went back to the planner.',
  'review reject': 'The run ended at review.',
  'persist saved': 'The approved tasks were recorded, and the branch made ready.',
  'dispatch dispatched': 'A wave was dispatched.',
  'awaitWave complete': 'Every task of the wave has landed.',
  'awaitWave continue': 'The wave ended with tasks that did not land, and the run goes on.',
  'awaitWave failed': 'A task of the wave failed.',
  'retry again': "The wave's failed tasks get another attempt.",
  'awaitWave halt': 'The wave failed with no retry left, so the run halted.',
  'advance next wave': 'The run moved on to the next wave.',
  'advance last wave': 'The last wave is over.',
}

function taskWords(
  traits: TaskMachine['traits'],
  task: TaskRow,
  { runId, from, outcome, detail }: Transition,
  wasUnchecked: () => boolean,
): string | null {
  const { state } = task
  const { passed = null, passedUnchecked } = traits[from ?? ''] ?? {}
  switch (outcome) {
    case 'start':
      return `Attempt ${runId.split('/').at(-1)} began.`
    case 'ok':
      if (from !== 'land') return passedUnchecked && wasUnchecked() ? passedUnchecked : passed
      return 'change' in state && state.change && runId === attemptId(task)
        ? `Landed as ${state.change.commit.slice(0, 7)}.`
        : 'Landed.'
    case 'retry':
      return 'The call did not finish.'
    case 'cancel':
      return 'The attempt was ended.'
    case 'upgrade':
    case 'wait':
    case 'end':
      return null
    default:
      return detail
  }
}
