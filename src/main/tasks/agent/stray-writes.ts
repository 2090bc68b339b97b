import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { listInProse } from '../../../shared/wording.ts'
import { recordEvent } from '../../store/history.ts'
import type { Tools } from '../../store/tools.ts'
import type { AtWork } from '../../workspace/work.ts'

/**
 * A working folder is no boundary, and an agent that mistakes the user's checkout for it writes the
 * task's own files there. The user may be editing them too, so this only tells.
 */
export async function flagStrayWrites(
  { store }: Tools<'store'>,
  { run, task }: AtWork,
  since: number,
): Promise<void> {
  const written = await Promise.all(
    task.task.writes.map(async (path) => {
      const stats = await lstat(join(run.repo.root, path)).catch(() => null)
      return stats?.isFile() && stats.mtimeMs >= since ? path : []
    }),
  )
  const paths = written.flat()
  if (paths.length === 0) return
  recordEvent(
    store,
    task,
    `${listInProse(paths)} changed in your own checkout while the agent worked. If that was not you, it wrote outside its worktree.`,
  )
}
