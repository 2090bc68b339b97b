export interface Worktree {
  id: string
  root: string
  path: string
}
