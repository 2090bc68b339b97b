import { existsSync, statfsSync } from 'node:fs'
import type { Tools } from '../store/tools.ts'
import { reportTrouble } from '../store/trouble.ts'
import { isOpen } from '../tasks/state.ts'
import type { RunRows } from './run-rows.ts'

const LEAST_FREE_MB = 50

/** Pauses while there is still room to say so. On a full disk, agents and checks fail as if by their own fault. */
export function guardDiskSpace(
  { store, home }: Tools<'store' | 'home'>,
  { run, tasks, slots }: RunRows,
): void {
  if (run.paused || (slots.length === 0 && !tasks.some(isOpen))) return
  const full = [home, run.repo.commonDir].find(isNearlyFull)
  if (!full) return
  store.runs.patch(run.id, { paused: true })
  reportTrouble(store, run.id, {
    title: 'The disk is full.',
    detail: `Less than ${LEAST_FREE_MB} MB is free for ${full}. The agents' work is kept. Free some space, then resume.`,
    checkId: null,
  })
}

function isNearlyFull(folder: string): boolean {
  // A repository that has gone is reported by whatever needs it.
  if (!existsSync(folder)) return false
  const { blocks, bavail, bsize } = statfsSync(folder)
  // Some network file systems report no size at all.
  return blocks > 0 && bavail * bsize < LEAST_FREE_MB * 2 ** 20
}
