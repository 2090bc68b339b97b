import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** One short path on every platform: worktrees live here, and Windows limits a path's length. */
export function dataFolder(env: NodeJS.ProcessEnv): string {
  return env.DOWNBEAT_HOME ? resolve(env.DOWNBEAT_HOME) : join(homedir(), '.downbeat')
}
