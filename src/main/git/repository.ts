/** Where a repository is. Both paths are absolute and have no links in them. */
export interface Repository {
  /** The user's own checkout. */
  root: string
  /** The git folder that all its worktrees share, and so the key for a lock on the repository. */
  commonDir: string
}
