const SUFFIX = '/reviewer'

/** A review runs beside its task's own work, so its calls, slot and worktree have an owner of their own. */
export const reviewerOf = (taskId: string): string => taskId + SUFFIX

/** The task's row, for the owner of any of its calls or slots. */
export const taskOfOwner = (owner: string): string =>
  owner.endsWith(SUFFIX) ? owner.slice(0, -SUFFIX.length) : owner
