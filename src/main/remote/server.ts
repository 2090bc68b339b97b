import type { ActivityHandle } from '@temporalio/client'
import { variable } from '../process/environment.ts'
import type { Tools } from '../store/tools.ts'
import {
  ACTIVITY,
  type Job,
  type Outcome,
  outcomeSchema,
  type Progress,
  progressSchema,
} from './job.ts'
import { type Badge, readBadge, rosterQueue } from './queues.ts'
import { connectionSettings, loadSdk } from './sdk.ts'

const CALL_MS = 10_000
const SILENCE_SECONDS = 30
/** Temporal lists a poller for five minutes, and a living worker polls three times in one. */
const SEEN_WITHIN_SECONDS = 60
const ACTIVITY_QUEUE = 2

export interface Standing {
  /** It counts the workers that have been given the job. */
  attempt: number
  isTaken: boolean
  /** It may be that of an earlier attempt. */
  progress: Progress | undefined
}

/** All that Downbeat asks of Temporal. */
export interface Server {
  /** The workers of a repository, the last seen first. */
  roster(repository: string): Promise<Badge[]>
  /** An id is started once, however often it is given. */
  start(id: string, queue: string, job: Job): Promise<void>
  standing(id: string): Promise<Standing>
  /** Null if someone else has ended the job. */
  outcome(id: string, signal: AbortSignal): Promise<Outcome | null>
  withdraw(id: string): Promise<void>
}

export async function withServer<Result>(
  tools: Tools<'home' | 'env'>,
  address: string,
  signal: AbortSignal,
  work: (server: Server) => Promise<Result>,
): Promise<Result> {
  const env = await tools.env
  const sdk = loadSdk(tools, 'client', 'envconfig')
  const { namespace, options } = connectionSettings(sdk, address, env)
  // The callers try again themselves, and say why meanwhile.
  const connection = sdk.client.Connection.lazy({ ...options, interceptors: [] })
  const { activity } = new sdk.client.Client({ connection, namespace })
  const briefly = <Value>(call: () => Promise<Value>): Promise<Value> =>
    connection.withAbortSignal(signal, () => connection.withDeadline(Date.now() + CALL_MS, call))
  const handle = (id: string): ActivityHandle<unknown> => activity.getHandle(id)
  const silence = Number(variable(env, 'DOWNBEAT_WORKER_SILENCE'))

  const server: Server = {
    async roster(repository) {
      const { pollers } = await briefly(() =>
        connection.workflowService.describeTaskQueue({
          namespace,
          taskQueue: { name: rosterQueue(repository) },
          taskQueueType: ACTIVITY_QUEUE,
        }),
      )
      const seen = pollers
        .map(({ identity, lastAccessTime }) => ({
          badge: readBadge(identity ?? ''),
          at: Number(lastAccessTime?.seconds),
        }))
        .sort((a, b) => b.at - a.at)
      // Against each other, since this machine's clock need not agree with the server's.
      const since = (seen[0]?.at ?? 0) - SEEN_WITHIN_SECONDS
      return seen.flatMap(({ badge, at }) => (badge && at >= since ? badge : []))
    },

    async start(id, queue, job) {
      const { setup, teardown } = job.project
      const commands = setup.length + teardown.length + job.commands.length
      await briefly(() =>
        activity.start(ACTIVITY, {
          id,
          taskQueue: queue,
          args: [job],
          idConflictPolicy: 'USE_EXISTING',
          idReusePolicy: 'REJECT_DUPLICATE',
          heartbeatTimeout: (silence > 0 ? silence : SILENCE_SECONDS) * 1000,
          // The worker keeps each command's time limit. This is for one that has hung, with two tries and a day to spare.
          startToCloseTimeout: Math.ceil(2 * commands * job.timeoutMinutes + 1440) * 60_000,
          retry: { initialInterval: 500, maximumInterval: 30_000 },
        }),
      ).catch((error: unknown) => {
        if (!(error instanceof sdk.client.ActivityExecutionAlreadyStartedError)) throw error
      })
    },

    async standing(id) {
      const described = await briefly(() => handle(id).describe({ includeHeartbeatDetails: true }))
      return {
        attempt: described.attempt,
        isTaken: described.runState !== 'SCHEDULED',
        progress: progressSchema.safeParse(await described.getHeartbeatDetails()).data,
      }
    },

    async outcome(id, over) {
      try {
        const either = AbortSignal.any([signal, over])
        return outcomeSchema.parse(
          await connection.withAbortSignal(either, () => handle(id).result()),
        )
      } catch (error) {
        if (error instanceof sdk.client.ActivityExecutionFailedError) return null
        throw error
      }
    },

    async withdraw(id) {
      try {
        const { status } = await briefly(() => handle(id).describe())
        if (status === 'RUNNING') await briefly(() => handle(id).terminate('No longer wanted'))
      } catch (error) {
        if (!(error instanceof sdk.client.ActivityNotFoundError)) throw error
      }
    },
  }
  try {
    return await work(server)
  } finally {
    await connection.close()
  }
}
