import { afterAll, expect, vi } from 'vitest'
import { isolatedGit, removeTemporaryFolders } from './repository.ts'

Object.assign(process.env, isolatedGit)

// Codex's sandbox has a /dev of its own, and would not find a repository that is kept in memory.
if (process.env.TMPDIR === '/dev/shm' && expect.getState().testPath?.includes('/real-clis/')) {
  vi.stubEnv('TMPDIR', undefined)
}

// Vitest ends its workers with a signal, so they never see an exit event.
afterAll(removeTemporaryFolders)

// The next file runs in the same process.
afterAll(() => void vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals())
