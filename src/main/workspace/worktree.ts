export interface Worktree {
  id: string
  root: string
  path: string
}

/** The temporary folder of confined commands. The system's own may hold the checkout, and then stays shut. */
export const tempFolderOf = ({ path }: Worktree): string => `${path}.tmp`
