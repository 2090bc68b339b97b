import { posix } from 'node:path'
import { count } from '../../shared/wording.ts'
import { changeIsToBlame } from '../checks/blame.ts'
import { passOf } from '../checks/cache.ts'
import { describeFailure, outputOf } from '../checks/execute.ts'
import type { Control } from '../process/control.ts'
import { recordEvent } from '../store/history.ts'
import type { CommandFailure, RunRow } from '../store/rows/run.ts'
import type { Store } from '../store/store.ts'
import type { Tools } from '../store/tools.ts'
import { tellTask } from '../tasks/rows.ts'
import { workOf } from '../workspace/work.ts'
import { afterFailure, isSoleSuspect } from './batches.ts'
import { landingQueue, type Queued, sendBack } from './queue.ts'
import type { Stacked } from './stack.ts'

/** A runner sums up at the end what failed. Before that it may list all that passed. */
const OUTPUT_BYTES = 4000

function inQueue(
  store: Store,
  run: RunRow,
  stacked: Stacked[],
): { queue: Queued[]; batch: Queued[] } {
  const queue = landingQueue(store.tasks.of(run.id))
  return { queue, batch: queue.filter(({ id }) => stacked.some(({ task }) => task.id === id)) }
}

/**
 * A task goes back only when it has failed by itself, after a first failure had pointed at it, and
 * the checks have passed without it since. Until then a failure only narrows the suspicion.
 */
export async function findCulprit(
  tools: Tools<'store' | 'home' | 'checks'>,
  run: RunRow,
  { stacked, isSecondTry }: { stacked: Stacked[]; isSecondTry: boolean },
  failure: CommandFailure,
  control: Control,
): Promise<void> {
  const { store } = tools
  const { queue, batch } = inQueue(store, run, stacked)
  const [first] = batch
  if (!first || batch.length < stacked.length) return
  if (!isSecondTry) {
    const output = outputOf(tools, failure.checkId, OUTPUT_BYTES)
    const { suspects, named, cleared } = afterFailure(queue, batch, ({ task }) =>
      task.files.some((path) => output.includes(posix.basename(path))),
    )
    const suspicion = { failure, named, head: run.head, tree: stacked.at(-1)?.tree ?? '' }
    return store.atomically(() => {
      for (const each of queue) {
        const kept = cleared.includes(each) ? undefined : each.suspicion
        tellTask(store, each.id, {
          type: 'unbatched',
          suspicion: suspects.includes(each) ? suspicion : kept,
        })
      }
      if (batch.length === 1) return
      const search = named
        ? `Its output points at ${count(suspects.length, 'task')}, so the others go first.`
        : 'They are checked in halves, to find the cause.'
      recordEvent(
        store,
        run,
        `${describeFailure(failure)} on ${batch.length} tasks together. ${search}`,
      )
    })
  }

  // A batch that has landed since ran the same command, unless that runs only for some changes.
  const hasPassedSince =
    first.suspicion?.head !== run.head &&
    !failure.setup &&
    !(failure.command in run.commands.checkPaths)
  const isToBlame =
    hasPassedSince ||
    (await changeIsToBlame(tools, run.id, { failure, commands: run.commands.checks }, control))
  store.atomically(() => {
    for (const { id, suspicion } of queue)
      tellTask(store, id, { type: 'unbatched', suspicion: isToBlame ? suspicion : undefined })
    if (!isToBlame) return
    const overtaken =
      first.task.base !== run.head &&
      passOf(store, run, workOf(first.task).tree, run.commands.checks) !== undefined
    const summary = `${describeFailure(failure)}${overtaken ? ' together with work that landed first' : ''}.`
    sendBack(store, first.task, {
      kind: overtaken ? 'together' : 'check',
      summary,
      command: failure,
    })
  })
}

/** A failure that is left with no suspect was flaky. */
export function clearOfSuspicion(store: Store, run: RunRow, stacked: Stacked[]): void {
  const { queue, batch } = inQueue(store, run, stacked)
  for (const task of batch) {
    const { suspicion } = task
    if (!suspicion) continue
    const wasLast = isSoleSuspect(queue, task) && !suspicion.named
    if (wasLast || suspicion.tree === stacked.at(-1)?.tree)
      store.checks.patch(suspicion.failure.checkId, { result: 'flaky' })
  }
}
