import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stop } from '../../process/supervisor.ts'

/**
 * Runs a job for a library user, to whom an abort means stop and not detach.
 * With no `dir`, the job gets a temporary one.
 */
export async function ownJob<Result>(
  { dir, signal }: { dir?: string; signal?: AbortSignal },
  run: (dir: string) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted()
  const folder = dir ?? (await mkdtemp(join(tmpdir(), 'downbeat-')))
  try {
    return await run(folder)
  } catch (error) {
    if (signal?.aborted || dir === undefined) await stop(folder)
    throw error
  } finally {
    if (dir === undefined) await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
