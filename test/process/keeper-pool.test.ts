import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { join } from 'node:path'
import { afterAll, describe, expect, it, vi } from 'vitest'
import { readChild, readClaim } from '../../src/main/process/job-files.ts'
import { startJob, stop, supervise } from '../../src/main/process/supervisor.ts'
import { processesWith } from '../e2e/support/processes.ts'
import { removeTemporaryFolders } from '../support/repository.ts'
import { FOR_EVER, nodeJob, written } from './support.ts'

// The pool may still hold the spares of the last file that this worker ran.
vi.hoisted(() => vi.resetModules())

afterAll(removeTemporaryFolders)

/** A job that never ends, and the spare keepers that it causes to be started. */
function longJob() {
  const tag = randomUUID()
  const job = nodeJob(FOR_EVER)
  job.env = { ...job.env, TAG: tag }
  const spares = () => {
    const own = [readClaim(job.dir)?.keeper.pid, readChild(job.dir)?.pid]
    return processesWith(`TAG=${tag}`).filter((pid) => !own.includes(pid))
  }
  const stocked = async () => {
    await written(job.dir, 'child.json')
    await expect.poll(spares).toHaveLength(2)
  }
  return { job, spares, stocked }
}

// Windows does not show the environments by which these tests find processes.
describe.skipIf(process.platform === 'win32')('spare keepers', () => {
  it("run the next job with that job's own environment, and leave after the last", async () => {
    const { job, spares, stocked } = longJob()
    await startJob(job)
    await stocked()
    const waiting = spares()

    const next = nodeJob(`fs.writeFileSync('tag', process.env.TAG ?? 'none')`)
    expect(await supervise(next)).toMatchObject({ reason: 'exited', code: 0 })
    expect(waiting).toContain(readClaim(next.dir)?.keeper.pid)
    expect(await written(next.cwd, 'tag')).toBe('none')

    await stop(job.dir)
    await expect.poll(spares).toEqual([])
  })

  it.each(['is killed', 'has nothing left to do'])('leave when their starter %s', async (how) => {
    const { job, spares, stocked } = longJob()
    const script = join(import.meta.dirname, 'fixtures/host.ts')
    const host = spawn(process.execPath, [script, JSON.stringify(job)], {
      env: { ...job.env, TAG: '' },
    })
    const exited = once(host, 'exit')
    await stocked()

    if (how === 'is killed') host.kill('SIGKILL')
    else await stop(job.dir)
    await exited
    await expect.poll(spares).toEqual([])
    await stop(job.dir)
  })
})
