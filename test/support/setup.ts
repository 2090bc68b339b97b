import { afterAll, vi } from 'vitest'
import { isolatedGit, removeTemporaryFolders } from './repository.ts'

Object.assign(process.env, isolatedGit)

// Vitest ends its workers with a signal, so they never see an exit event.
afterAll(removeTemporaryFolders)

// The next file runs in the same process.
afterAll(() => void vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals())
