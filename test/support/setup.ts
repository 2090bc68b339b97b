import { afterAll, expect, vi } from 'vitest'
import { isolatedGit, removeTemporaryFolders } from './repository.ts'

Object.assign(process.env, isolatedGit)

// A sandbox has a /dev of its own, and would not find a repository that is kept in memory.
if (
  process.env.TMPDIR === '/dev/shm' &&
  /\/(real-clis|sandbox|workers)\//.test(expect.getState().testPath ?? '')
) {
  vi.stubEnv('TMPDIR', undefined)
}

// Vitest ends its workers with a signal, so they never see an exit event.
afterAll(removeTemporaryFolders)

// The next file runs in the same process.
afterAll(() => void vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals())
