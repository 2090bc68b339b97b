import type { TaskDraft } from '../tasks/append.ts'

/** The task that takes in a base branch that has moved. */
export const updateDraft = (branch: string): TaskDraft => ({
  title: `Update from ${branch}`,
  description: `${branch} has moved on since this run began, and has been merged into your working folder. Make the two fit.`,
})
