import type { z } from 'zod'
import type { planSchema } from '../../../shared/plan/schema.ts'
import { count } from '../../../shared/wording.ts'
import { ImportError } from './import-error.ts'
import { limitTasks } from './limits.ts'

export interface ImportOptions {
  /** Keeps the tasks that the file marks as done. */
  includeDone?: boolean
  /** The Task Master tag to read. */
  tag?: string
}

/** What a reader makes of its format, before the plan is checked. */
export interface Draft {
  plan: z.input<typeof planSchema>
  assumptions: string[]
}

/** The tasks to plan, and the sentence that accounts for the others. */
export function withoutDone<Task extends { done: boolean }>(
  tasks: readonly Task[],
  { includeDone }: ImportOptions,
): { kept: Task[]; assumptions: string[] } {
  const kept = tasks.filter(({ done }) => includeDone || !done)
  // Before any reader builds on them: joining two stages takes the product of their sizes.
  limitTasks(kept)
  const left = tasks.length - kept.length
  if (left === 0) return { kept, assumptions: [] }
  if (kept.length === 0) {
    throw new ImportError(
      'all-done',
      'Every task in the plan is done. Include the tasks marked as done to run them again.',
    )
  }
  return { kept, assumptions: [`Left out ${count(left, 'task')} marked as done.`] }
}

export const NO_FILES =
  'The format has no field for files, so none are held or counted in the score. Tasks that change the same file are merged as they land.'
