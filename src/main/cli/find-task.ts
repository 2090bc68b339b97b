import { InputError } from '../../shared/input-error.ts'
import type { RunView } from '../../shared/views/run.ts'
import type { TaskView } from '../../shared/views/task.ts'
import { listInProse } from '../../shared/wording.ts'

/** The task with this id, or the only one whose id starts so. */
export function findTask({ id: runId, tasks }: RunView, prefix: string): TaskView {
  const matches = tasks.filter(({ id }) => prefix !== '' && id.startsWith(prefix))
  const task = matches.length === 1 ? matches[0] : matches.find(({ id }) => id === prefix)
  if (task !== undefined) return task
  const names = (list: TaskView[]): string =>
    listInProse(
      list.map(({ id }) => id),
      12,
    )
  if (matches.length > 1)
    throw new InputError(`"${prefix}" is the start of ${names(matches)}. Type more of it.`)
  if (tasks.length === 0) throw new InputError(`${runId} has no tasks until its plan is approved.`)
  throw new InputError(`${runId} has no task "${prefix}". It has ${names(tasks)}.`)
}
