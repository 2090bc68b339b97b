import { z } from 'zod'
import { count, listInProse, quoteTitle } from '../wording.ts'
import type { RunSummary } from './run.ts'

const namedSchema = z.object({ id: z.string(), title: z.string() })

/** What undoing a task would do. */
export const undoPreviewSchema = z.object({
  /** The task, and then the landed tasks that depend on it. */
  reverts: z.array(namedSchema.extend({ files: z.array(z.string()) })),
  /** Those that depend on it and have not landed. They wait until it is retried. */
  holds: z.array(namedSchema),
  /** Files in which git cannot take the work out by itself. */
  conflicts: z.array(z.string()),
})
export type UndoPreview = z.infer<typeof undoPreviewSchema>

export function undoTitle([first, ...others]: readonly { title: string }[]): string {
  const rest =
    others.length > 0
      ? ` and ${count(others.length, 'task')} that ${others.length > 1 ? 'depend' : 'depends'} on it`
      : ''
  return `Undo ${quoteTitle(first ?? { title: '' })}${rest}`
}

export function undoOutlook(
  { conflicts }: UndoPreview,
  { status, atCeiling }: Pick<RunSummary, 'status' | 'atCeiling'>,
): string {
  const revert =
    conflicts.length > 0
      ? `Later work has changed the same lines of ${listInProse(conflicts)}, so an agent will resolve that.`
      : 'The revert has no conflict, so no agent is called unless the checks fail on it.'
  if (atCeiling) return `${revert} An agent would wait until the token ceiling is raised.`
  return status === 'paused'
    ? `${revert} The run is paused, so the undo waits until it is resumed.`
    : revert
}

export function countLanded(tasks: readonly { landed: boolean; undone: boolean }[]): string {
  const undone = tasks.filter((task) => task.undone).length
  const landed = tasks.filter((task) => task.landed).length
  return `${landed} of ${tasks.length} landed${undone > 0 ? `, ${undone} undone` : ''}`
}
