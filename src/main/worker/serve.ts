import { addAbortListener } from 'node:events'
import { hostname } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import type { NativeConnection } from '@temporalio/worker'
import { InputError } from '../../shared/input-error.ts'
import { count, listInProse } from '../../shared/wording.ts'
import { openScratchStore } from '../app/scratch-run.ts'
import { PLATFORM } from '../checks/cache.ts'
import { localRunner } from '../checks/local-runner.ts'
import { type Environment, variable } from '../process/environment.ts'
import { sandboxProblem } from '../process/sandbox/availability.ts'
import { ACTIVITY } from '../remote/job.ts'
import { type Badge, jobQueue, rosterQueue } from '../remote/queues.ts'
import { connectionSettings, loadSdk, rootCause } from '../remote/sdk.ts'
import { openClone } from './clone.ts'
import { BEAT_MS, doJob } from './do-job.ts'
import { claimFolder, clearFolder } from './folder.ts'
import { Guests } from './guests.ts'

const ROSTER_POLL_MS = 20_000

export interface WorkerOptions {
  temporal: string
  repos: string[]
  slots: number
  /** The data folder. */
  home: string
  env: Environment
  /** Stops the worker. Its checks are ended, and go to another. */
  signal: AbortSignal
  say: (text: string) => void
}

/** Runs the checks that are sent for its repositories, until it is stopped. */
export async function serve(options: WorkerOptions): Promise<void> {
  const steps: (() => unknown)[] = []
  try {
    await work(options, (step) => steps.unshift(step))
  } finally {
    for (const step of steps) await step()
  }
}

async function work(options: WorkerOptions, atEnd: (step: () => unknown) => void): Promise<void> {
  const { temporal, slots, env, signal, say } = options
  const sdk = loadSdk(options, 'worker', 'activity', 'envconfig')
  const { DefaultLogger, NativeConnection, Runtime, Worker } = sdk.worker
  const { namespace, options: settings } = connectionSettings(sdk, temporal, env)
  const runtime = Runtime.install({
    shutdownSignals: [],
    logger: new DefaultLogger('ERROR', ({ message }) => say(`Temporal: ${message}`)),
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
  })
  // Its threads would keep the process alive after a failure to connect.
  atEnd(() => runtime.shutdown())

  const refuse = (error: unknown): never => {
    throw new InputError(`Temporal cannot be used at ${temporal}: ${rootCause(error)}`)
  }
  const connection = await NativeConnection.connect(settings).catch(refuse)
  atEnd(() => connection.close())
  await connection.workflowService.describeNamespace({ namespace }).catch(refuse)

  const name = variable(env, 'DOWNBEAT_WORKER') ?? `${hostname()}:${process.pid}`
  const home = await claimFolder(options.home)
  atEnd(() => clearFolder(home))
  const { store, close } = openScratchStore(() => Date.now(), slots)
  atEnd(close)
  const machine = { store, home, env: Promise.resolve(forCommands(env, name)) }
  const guests = new Guests(machine, (error) => say(`Could not clear up: ${rootCause(error)}`))
  atEnd(() => guests.close())
  const workshop = { ...machine, checks: localRunner(machine), name, guests, say }

  const opened = await Promise.all(options.repos.map((url) => openClone(machine, url)))
  const clones = [...new Map(opened.map((clone) => [clone.name, clone])).values()]
  const workers = await Promise.all(
    clones.map((clone) =>
      Worker.create({
        connection,
        namespace,
        identity: name,
        taskQueue: jobQueue(clone.name, PLATFORM),
        maxConcurrentActivityTaskExecutions: slots,
        maxHeartbeatThrottleInterval: BEAT_MS,
        activities: {
          [ACTIVITY]: (job: unknown) => doJob(workshop, clone, job, sdk.activity.Context.current()),
        },
      }),
    ),
  )
  const names = clones.map((clone) => clone.name)
  const noSandbox = await sandboxProblem(env)
  say(`${name} (${PLATFORM}, ${count(slots, 'slot')}) serves ${listInProse(names, Infinity)}.`)
  say(
    noSandbox
      ? `It takes only the checks of runs with no sandbox, and nothing confines those. ${noSandbox}`
      : 'Checks run in the sandbox if their run does. Otherwise nothing confines them.',
  )

  const failed = new AbortController()
  const over = AbortSignal.any([signal, failed.signal])
  const badge = { name, platform: PLATFORM, slots }
  await Promise.all([
    ...names.map((repository) => stayOnRoster(connection, { namespace, repository, badge }, over)),
    ...workers.map(async (worker) => {
      const running = worker.run()
      addAbortListener(over, () => worker.getState() === 'RUNNING' && worker.shutdown())
      await running.catch((error: unknown) => failed.abort(error))
    }),
  ])
  failed.signal.throwIfAborted()
}

/** With the worker's key to Temporal, agents' code could have any worker run anything. */
const forCommands = (env: Environment, name: string): Environment => ({
  ...Object.fromEntries(Object.entries(env).filter(([key]) => !/^TEMPORAL_/i.test(key))),
  DOWNBEAT_WORKER: name,
})

async function stayOnRoster(
  connection: NativeConnection,
  { namespace, repository, badge }: { namespace: string; repository: string; badge: Badge },
  signal: AbortSignal,
): Promise<void> {
  const taskQueue = { name: rosterQueue(repository) }
  const poll = (): Promise<unknown> =>
    connection.workflowService.pollActivityTaskQueue({
      namespace,
      taskQueue,
      identity: JSON.stringify(badge),
    })
  const stopped = new Promise((resolve) => addAbortListener(signal, resolve))
  while (!signal.aborted) {
    const polling = connection.withDeadline(Date.now() + ROSTER_POLL_MS, poll)
    await Promise.race([stopped, polling.catch(() => delay(BEAT_MS))])
  }
}
