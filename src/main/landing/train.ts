import { listInProse } from '../../shared/wording.ts'
import { runIsHalted, until } from '../capacity/halts.ts'
import { checkCommit } from '../checks/run-checks.ts'
import type { Control } from '../process/control.ts'
import type { Asker } from '../store/check-runner.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { reportTrouble } from '../store/trouble.ts'
import { tellTask } from '../tasks/rows.ts'
import { hasLanded } from '../tasks/state.ts'
import { workOf } from '../workspace/work.ts'
import { isSoleSuspect, largestBatch, nextBatch } from './batches.ts'
import { clearOfSuspicion, findCulprit } from './culprit.ts'
import { advanceHead, checkedOut, reconcileHead } from './head.ts'
import { keepLateEdits } from './late-edits.ts'
import { isStillQueued, landingQueue, sendBack } from './queue.ts'
import { settle } from './settle.ts'
import { type Stacked, stackTasks } from './stack.ts'

type Landing = Tools<'store' | 'engine' | 'home' | 'checks'>

/** A batch that is being checked, on the head or on the batch ahead of it. */
interface Car {
  stacked: Stacked[]
  top: Stacked
  /** It is one task, at which an earlier failure has pointed. */
  isSecondTry: boolean
  control: Control
  verdict: ReturnType<typeof settle>
}

/**
 * Lands the waiting tasks in batches, each checked once. Where checks may run side by side, the next
 * batch is checked as if the one ahead had landed. It returns when a batch does not land as it was
 * stacked, and the next tick begins again from the rows.
 */
export async function runTrain(tools: Landing, runId: string, signal: AbortSignal): Promise<void> {
  const { store } = tools
  let isOver = false
  const halted = (): boolean => runIsHalted(store.runs.require(runId))
  const head = await reconcileHead(tools, runId, { signal, halted })
  if (head.kind === 'refused') reportTrouble(store, runId, head.trouble)
  if (head.kind !== 'agreed') return

  const cars: Car[] = []

  const control = { signal, halted: () => isOver || halted() }
  async function uncouple(): Promise<void> {
    // A closing app leaves its checks running.
    isOver = !signal.aborted
    // A check looks at `halted` only when something has changed.
    if (cars.length > 0) store.changes.emit('change')
    await Promise.allSettled(cars.splice(0).map(({ verdict }) => verdict))
  }

  try {
    do {
      const run = store.runs.require(runId)
      const taken = new Set(cars.flatMap(({ stacked }) => stacked.map(({ task }) => task.id)))
      const hasRoom = (): boolean => cars.length < tools.checks.width(run)
      const next = (): string[] => (hasRoom() ? chooseBatch(tools, run, taken) : [])
      for (let ids = next(); ids.length > 0; ids = next()) {
        for (const id of ids) taken.add(id)
        const car = await couple(tools, run, ids, cars.at(-1), control)
        if (car) cars.push(car)
      }
      const [front] = cars
      if (!front) return
      const verdict = await unlessFirst(tools, () => next().length > 0, front.verdict)
      if (!verdict) continue
      cars.shift()
      if (verdict.kind === 'halted') return
      if (verdict.kind === 'failed') {
        await uncouple()
        return await findCulprit(tools, run, front, verdict.failure, { signal, halted })
      }
      if (!(await land(tools, run, front, verdict.top)) || verdict.top !== front.top) return
    } while (cars.length > 0)
  } finally {
    await uncouple()
  }
}

function chooseBatch({ store }: Tools<'store'>, run: RunRow, taken: ReadonlySet<string>): string[] {
  const tasks = store.tasks.of(run.id)
  const failed = tasks.filter(({ lastFailed }) => lastFailed !== null).length
  const judged = tasks.filter((task) => task.lastFailed !== null || hasLanded(task)).length
  const most = largestBatch({ judged, failed })
  return nextBatch(landingQueue(tasks), { head: run.head, taken, most }).map(({ id }) => id)
}

/** Stacks the tasks and starts their check. Null if every one of them conflicts. */
async function couple(
  tools: Landing,
  run: RunRow,
  ids: string[],
  ahead: Car | undefined,
  { signal, halted }: Control,
): Promise<Car | null> {
  const { store } = tools
  const batch = ids.map((id) => store.tasks.require(id))
  const { stacked, conflicts } = await stackTasks(run, batch, ahead?.top.commit ?? run.head)
  for (const { task, paths } of conflicts) {
    const summary = `It conflicts with work that landed first, in ${listInProse(paths)}.`
    sendBack(store, task, { kind: 'conflict', summary })
  }
  const top = stacked.at(-1)
  if (!top) return null
  const tasks = stacked.map(({ task }) => task)
  store.atomically(() => {
    for (const task of tasks.filter((task) => isStillQueued(store, task)))
      tellTask(store, task.id, { type: 'batched', batch: top.tree })
  })
  const control = {
    signal,
    halted: () => halted() || !tasks.every((task) => isStillQueued(store, task)),
  }
  const asker = { ...control, run, stage: 'landing' as const, tasks: tasks.map(({ id }) => id) }
  const queue = landingQueue(store.tasks.of(run.id))
  const isSecondTry =
    tasks.length === 1 &&
    queue.some((each) => each.id === top.task.id && isSoleSuspect(queue, each))
  const verdict = isSecondTry ? tryAgain(tools, asker, top) : settle(tools, asker, top)
  // It is awaited, and throws, when its turn comes.
  verdict.catch(() => {})
  return { stacked, top, isSecondTry, control, verdict }
}

/** First on the task's own base, which tells its own fault from one that it shares with work that overtook it. */
async function tryAgain(tools: Landing, asker: Asker, top: Stacked): Car['verdict'] {
  if (top.task.base !== top.from) {
    const alone = await checkCommit(tools, asker, { ...workOf(top.task), once: true })
    if (alone.kind !== 'passed') return alone
  }
  return settle(tools, asker, top)
}

/** The verdict, or null if the condition comes true first. */
async function unlessFirst<Verdict>(
  { store }: Tools<'store'>,
  condition: () => boolean,
  verdict: Promise<Verdict>,
): Promise<Verdict | null> {
  const over = new AbortController()
  try {
    return await Promise.race([verdict, until(store, condition, over.signal).then(() => null)])
  } finally {
    over.abort()
  }
}

async function land(tools: Landing, run: RunRow, car: Car, top: Stacked): Promise<boolean> {
  await Promise.all(car.stacked.map(({ task }) => keepLateEdits(tools, run, task)))
  if (car.control.halted()) return false
  clearOfSuspicion(tools.store, run, car.stacked)
  const move = await advanceHead(tools, run, car.stacked.with(-1, top), top.commit)
  if (move.kind === 'checked-out') reportTrouble(tools.store, run.id, checkedOut(run, move.path))
  return move.kind === 'moved'
}
