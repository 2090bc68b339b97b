import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { getPriority } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { identify, isAlive, ownIdentity } from '../../src/main/process/identity.ts'
import { openInbox } from '../../src/main/process/inbox.ts'
import { readClaim } from '../../src/main/process/job-files.ts'
import type { Job, Watch } from '../../src/main/process/job.ts'
import { ask, reply, requestsIn, setTerms } from '../../src/main/process/requests.ts'
import { isRunning, startJob, stop, supervise } from '../../src/main/process/supervisor.ts'
import { removeTemporaryFolders } from '../support/repository.ts'
import { FOR_EVER, nodeJob, written } from './support.ts'

afterAll(removeTemporaryFolders)

const COUNT = `fs.appendFileSync('starts', 'x');`
const PID = `fs.writeFileSync('pid', String(process.pid));`
const UNTIL_GO = `setInterval(() => fs.existsSync('go') && process.exit(0), 20);`
/** A server in a session of its own, whose parent is gone, as after `nohup server &`. */
const DAEMON = `child_process.execSync('sleep 100 >/dev/null 2>&1 & echo $! > daemon', { detached: true });`
const starts = (job: Job) => readFileSync(join(job.cwd, 'starts'), 'utf8').length
const pidIn = async (job: Job, name: string) => Number(await written(job.cwd, name))
const watch = (more: Partial<Watch>): Watch => ({
  rules: [],
  startMs: 90_000,
  stallMs: 90_000,
  toolStallMs: 90_000,
  graceMs: 90_000,
  ...more,
})
const host = (job: Job) =>
  spawn(process.execPath, [join(import.meta.dirname, 'fixtures/host.ts'), JSON.stringify(job)], {
    env: job.env,
  })

describe('a process identity', () => {
  it('is alive only with the start time that its pid really has', () => {
    expect(isAlive(ownIdentity())).toBe(true)
    expect(isAlive({ pid: process.pid, start: 'an earlier process' })).toBe(false)
    expect([identify(0), identify(-1)]).toEqual([null, null])
  })
})

describe('the supervisor', () => {
  it('lowers the priority of a job, of what it starts and of its keeper, but not its own', async () => {
    const own = getPriority()
    const job = nodeJob(`
      const shell = child_process.spawn(process.execPath, ['-e', '${FOR_EVER}'], { detached: true });
      fs.writeFileSync('shell', String(shell.pid)); ${PID} ${FOR_EVER}`)
    await startJob(job)
    try {
      const pids = [await pidIn(job, 'pid'), await pidIn(job, 'shell')]
      pids.push(readClaim(job.dir)!.keeper.pid)
      expect(pids.map((pid) => getPriority(pid))).toEqual(pids.map(() => Math.max(own, 10)))
      expect(getPriority()).toBe(own)

      const autogroups = '/proc/sys/kernel/sched_autogroup_enabled'
      if (!existsSync(autogroups) || readFileSync(autogroups, 'utf8').trim() !== '1') {
        return console.warn('SKIPPED: the priority of sessions, as this system has no autogroups.')
      }
      const session = (pid: number) => readFileSync(`/proc/${pid}/autogroup`, 'utf8')
      for (const pid of pids.slice(0, 2)) await expect.poll(() => session(pid)).toMatch(/nice 10$/m)
      expect(session(pids[2])).toMatch(/nice 0$/m)
    } finally {
      await stop(job.dir)
    }
  })

  it('counts no silence while a job waits for a person, and counts it again afterwards', async () => {
    const silent = () => nodeJob(`say({}); ${PID} ${FOR_EVER}`, { watch: watch({ stallMs: 200 }) })
    const asking = silent()
    openInbox(asking.dir)
    setTerms(asking.dir, { patienceMs: 90_000, allowed: [] })
    const answer = ask(asking.dir, { action: 'run', target: 'make' })
    const exit = supervise(asking)
    await pidIn(asking, 'pid')

    expect((await supervise(silent())).reason).toBe('stalled')
    expect(isRunning(asking.dir)).toBe(true)
    reply(asking.dir, requestsIn(asking.dir)[0]!.id, { kind: 'deny', by: 'a', message: 'No.' })
    expect([(await answer).kind, (await exit).reason]).toEqual(['deny', 'stalled'])
  })

  it('runs one process however many callers race, and later collects its exit', async () => {
    const job = nodeJob(`${COUNT} process.exitCode = 7`)
    const exits = await Promise.all([supervise(job), supervise(job), supervise(job)])
    expect(exits[0]).toMatchObject({ reason: 'exited', code: 7 })
    expect([...exits, await supervise(job)]).toEqual(Array(4).fill(exits[0]))
    expect(starts(job)).toBe(1)
    expect(isRunning(job.dir)).toBe(false)
  })

  it('reattaches to a job that outlived the app, and replays its output', async () => {
    const job = nodeJob(`${COUNT} say('early'); ${PID} ${UNTIL_GO}`)
    const app = host(job)
    await pidIn(job, 'pid')
    app.kill('SIGKILL')
    await once(app, 'exit')
    expect(isRunning(job.dir)).toBe(true)

    const seen: unknown[] = []
    const exit = await supervise(job, {
      onLines(lines) {
        seen.push(...lines.map(({ text }) => text))
        writeFileSync(join(job.cwd, 'go'), '')
      },
    })
    expect(exit).toMatchObject({ reason: 'exited', code: 0 })
    expect(seen).toEqual(['"early"\n'])
    expect(starts(job)).toBe(1)
  })

  it.each([0, 5, 30, 120])(
    'starts one process when the app is killed %i ms into starting it',
    async (ms) => {
      const job = nodeJob(COUNT)
      const app = host(job)
      app.stdout.once('data', () => setTimeout(() => app.kill('SIGKILL'), ms))
      await once(app, 'exit')
      expect(await supervise(job)).toMatchObject({ reason: 'exited', code: 0 })
      expect(starts(job)).toBe(1)
    },
  )

  it('only detaches on an abort, and ends the whole tree on a stop', async () => {
    const job = nodeJob(`process.on('SIGTERM', () => {}); ${DAEMON} ${PID} ${FOR_EVER}`)
    const controller = new AbortController()
    const watching = supervise(job, { signal: controller.signal })
    const pids = [await pidIn(job, 'pid'), await pidIn(job, 'daemon')]
    controller.abort(new Error('quitting'))
    await expect(watching).rejects.toThrow('quitting')
    expect(pids.map(identify)).not.toContain(null)

    expect(await stop(job.dir)).toMatchObject({ reason: 'cancelled' })
    expect(pids.map(identify)).toEqual([null, null])
  })

  it('never starts a job that was stopped beforehand, not even by a keeper on its way', async () => {
    const job = nodeJob(COUNT)
    await stop(job.dir)
    await startJob(job)
    await expect.poll(() => isAlive(readClaim(job.dir)!.keeper)).toBe(false)
    expect(await supervise(job)).toMatchObject({ reason: 'cancelled' })
    expect(existsSync(join(job.cwd, 'starts'))).toBe(false)
  })

  it('leaves no daemon behind after an ordinary exit, and keeps that exit when stopped late', async () => {
    const job = nodeJob(DAEMON)
    const exit = await supervise(job)
    expect(identify(await pidIn(job, 'daemon'))).toBeNull()
    expect(await stop(job.dir)).toEqual(exit)
  })

  it.each(['SIGKILL', 'SIGTERM'] as const)(
    'ends the orphans of a keeper that got %s, and says lost',
    async (signal) => {
      const job = nodeJob(`${COUNT} ${DAEMON} ${PID} ${FOR_EVER}`)
      const exit = supervise(job)
      const pids = [await pidIn(job, 'pid'), await pidIn(job, 'daemon')]
      process.kill(readClaim(job.dir)!.keeper.pid, signal)
      expect(await exit).toMatchObject({ reason: 'lost' })
      expect(pids.map(identify)).toEqual([null, null])
      expect(await supervise(job)).toMatchObject({ reason: 'lost' })
      expect(starts(job)).toBe(1)
    },
  )

  it('spares a stranger that has the pid of a lost job, and takes an emptied claim for lost', async () => {
    const stranger = spawn('sleep', ['100'], { detached: true })
    const earlier = { pid: stranger.pid, start: 'another boot:1' }
    for (const claim of [
      JSON.stringify({ keeper: earlier, marker: 'DOWNBEAT_JOB_X', startedAt: 1 }),
      '',
    ]) {
      const job = nodeJob(COUNT)
      mkdirSync(job.dir)
      writeFileSync(join(job.dir, 'claim.json'), claim)
      writeFileSync(join(job.dir, 'child.json'), JSON.stringify(earlier))
      expect(await supervise(job)).toMatchObject({ reason: 'lost' })
    }
    expect(identify(stranger.pid!)).not.toBeNull()
    stranger.kill()
  })

  it('ends a job whose directory is deleted', async () => {
    const job = nodeJob(`${PID} ${FOR_EVER}`)
    await startJob(job)
    const pid = await pidIn(job, 'pid')
    rmSync(job.dir, { recursive: true, maxRetries: 3 })
    await expect.poll(() => identify(pid)).toBeNull()
  })

  it('gives the process its environment and stdin, and writes no secret to disk', async () => {
    const job = nodeJob(
      `fs.writeFileSync('got', process.env.TOKEN + fs.readFileSync(0, 'utf8') + process.env.VITEST)`,
    )
    writeFileSync(join(job.cwd, 'prompt'), ' 한글 ')
    await supervise({
      ...job,
      env: { ...job.env, TOKEN: 's3cret' },
      stdin: join(job.cwd, 'prompt'),
    })
    expect(await written(job.cwd, 'got')).toBe('s3cret 한글 undefined')
    const files = readdirSync(job.dir).map((name) => readFileSync(join(job.dir, name), 'utf8'))
    expect(files.join()).not.toContain('s3cret')
  })

  it('says why a program could not be started', async () => {
    const exit = await supervise(nodeJob('', { command: '/no/such/program' }))
    expect(exit).toMatchObject({
      reason: 'not-started',
      message: expect.stringContaining('ENOENT'),
    })
  })

  it.each<[string, string, Partial<Job>]>([
    ['timed-out', '', { timeoutMs: 300 }],
    ['stalled', `say({});`, { watch: watch({ stallMs: 300 }) }],
    [
      'lingered',
      `say({ end: 1 });`,
      { watch: watch({ graceMs: 300, rules: [{ when: { end: 1 }, effect: 'final' }] }) },
    ],
    [
      'halted',
      `say({ paid: true });`,
      { watch: watch({ rules: [{ when: { paid: true }, effect: 'halt', cause: 'bill' }] }) },
    ],
  ])('has the keeper end a job as %s with nobody watching', async (reason, script, limits) => {
    const job = nodeJob(script + FOR_EVER, limits)
    await startJob(job)
    expect(JSON.parse(await written(job.dir, 'exit.json'))).toMatchObject({ reason })
    expect(isAlive(JSON.parse(await written(job.dir, 'child.json')))).toBe(false)
  })

  it('decodes a line that comes byte by byte and has no final newline', async () => {
    const text = '漢字 🎻 \u2028 end'
    const job = nodeJob(
      `(async () => { for (const byte of Buffer.from(${JSON.stringify(text)})) { fs.writeSync(1, Buffer.of(byte)); await new Promise((go) => setTimeout(go, 2)) } })()`,
    )
    const seen: unknown[] = []
    await supervise(job, { onLines: (lines) => seen.push(...lines.map((line) => line.text)) })
    expect(seen).toEqual([text])
  })
})
