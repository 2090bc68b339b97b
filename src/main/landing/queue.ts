import { listInProse } from '../../shared/wording.ts'
import { runIsHalted } from '../capacity/halts.ts'
import { changeIsToBlame } from '../checks/blame.ts'
import { describeFailure } from '../checks/execute.ts'
import type { Control } from '../process/control.ts'
import { recordEvent } from '../store/history.ts'
import type { CommandFailure, RunRow } from '../store/rows/run.ts'
import type { TaskFailure } from '../store/rows/task-state.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Store } from '../store/store.ts'
import type { Tools } from '../store/tools.ts'
import { reportTrouble } from '../store/trouble.ts'
import { tasksOf, tellTask } from '../tasks/rows.ts'
import { advanceHead, checkedOut, reconcileHead } from './head.ts'
import { keepLateEdits } from './late-edits.ts'
import { settle } from './settle.ts'
import { stackTasks } from './stack.ts'

/** The tasks that wait to land, in the order in which they came. */
export const landingQueue = (tasks: readonly TaskRow[]): TaskRow[] =>
  tasks
    .flatMap((task) => (task.state.is === 'landing' ? { task, ...task.state } : []))
    .sort((a, b) => Number(b.alone) - Number(a.alone) || a.since - b.since)
    .map(({ task }) => task)

const goesAlone = ({ state }: TaskRow): boolean => state.is === 'landing' && state.alone

/** Puts the waiting tasks on the run's head, checks the result once, and moves the branch to it. */
export async function landBatch(
  tools: Tools<'store' | 'engine' | 'home' | 'checks'>,
  runId: string,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  const runHalted = (): boolean => runIsHalted(store.runs.require(runId))
  const head = await reconcileHead(tools, runId, { signal, halted: runHalted })
  if (head.kind === 'refused') reportTrouble(store, runId, head.trouble)
  if (head.kind !== 'agreed') return
  const { run } = head
  const queue = landingQueue(tasksOf(store, runId))
  const batch = queue.some(goesAlone) ? queue.slice(0, 1) : queue

  const { stacked, conflicts } = await stackTasks(run, batch)
  for (const { task, paths } of conflicts) {
    sendBack(store, task, {
      kind: 'conflict',
      summary: `It conflicts with work that landed first, in ${listInProse(paths)}.`,
    })
  }
  const last = stacked.at(-1)
  if (!last) return
  const tasks = stacked.map(({ task }) => task)
  const halted = (): boolean => runHalted() || !tasks.every((task) => isStillQueued(store, task))
  const control = { signal, halted }

  const judgement = await settle(
    tools,
    { ...control, run, stage: 'landing', tasks: tasks.map(({ id }) => id) },
    last,
  )
  if (judgement.kind === 'failed') return findCulprit(tools, run, tasks, judgement.failure, control)
  if (judgement.kind === 'halted') return
  const { top } = judgement
  await Promise.all(tasks.map((task) => keepLateEdits(tools, run, task)))
  if (halted()) return

  const move = await advanceHead(tools, run, stacked.with(-1, top), top.commit)
  if (move.kind === 'checked-out') reportTrouble(store, runId, checkedOut(run, move.path))
}

async function findCulprit(
  tools: Tools<'store' | 'checks'>,
  run: RunRow,
  tasks: TaskRow[],
  failure: CommandFailure,
  control: Control,
): Promise<void> {
  const { store } = tools
  const [task, ...others] = tasks
  if (task && others.length === 0) {
    if (
      !(await changeIsToBlame(tools, run.id, { failure, commands: run.commands.checks }, control))
    )
      return
    const overtaken = task.base !== run.head
    const summary = `${describeFailure(failure)}${overtaken ? ' together with work that landed first' : ''}.`
    return sendBack(store, task, {
      kind: overtaken ? 'together' : 'check',
      summary,
      command: failure,
    })
  }
  store.atomically(() => {
    recordEvent(
      store,
      run,
      `${describeFailure(failure)} on ${tasks.length} tasks together, so they land one at a time.`,
    )
    for (const { id } of tasks) tellTask(store, id, { type: 'setApart' })
  })
}

/** A person may have stopped, skipped or written to the task since the batch was made. */
function isStillQueued(store: Store, { id, work }: TaskRow): boolean {
  const now = store.tasks.require(id)
  return now.state.is === 'landing' && now.work?.commit === work?.commit
}

function sendBack(store: Store, task: TaskRow, failure: TaskFailure): void {
  store.atomically(() => {
    if (isStillQueued(store, task)) tellTask(store, task.id, { type: 'returned', failure })
  })
}
