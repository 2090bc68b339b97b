import { existsSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { readCalls } from '../../src/main/scripted/calls.ts'
import type { Rule, Scenario, Step, Turn } from '../../src/main/scripted/scenario.ts'
import type { App, AppOptions } from '../../src/main/app/app.ts'
import { openApp } from '../../src/main/app/open-app.ts'
import type { AppCall, CallInput } from '../../src/shared/contract.ts'
import type { ReviewAnswer } from '../../src/shared/views/review.ts'
import type { Delivery, RunView } from '../../src/shared/views/run.ts'
import type { TaskStatus } from '../../src/shared/views/task.ts'
import { builtAgents } from './built.ts'
import {
  createRepository,
  isolatedGit,
  temporaryFolder,
  type TestRepository,
} from './repository.ts'

export const write = (path: string, content = `${path}\n`): Step => ({ write: path, content })

/** The turns that a task's agent plays, one for each call. A list of steps is a turn that ends well. */
export const forTask = (task: string, ...turns: (Turn | Step[])[]): Rule => ({
  match: { task },
  turns: turns.map((turn) => (Array.isArray(turn) ? { steps: turn } : turn)),
})

export const planner = (heading: string, ...answers: object[]): Rule => ({
  match: { heading: `# ${heading}` },
  turns: answers.map((answer) => ({ end: { answer: { ...answer } } })),
})

type TaskSketch = string | ({ id: string } & Record<string, unknown>)

/** `'c:a,b'` is a task c that depends on a and b. Each writes `<id>.txt`. */
export const planOf = (...tasks: TaskSketch[]) => ({
  title: 'Sample work',
  tasks: tasks.map((sketch) => {
    const [id = '', needs] = (typeof sketch === 'string' ? sketch : sketch.id).split(':')
    const more = typeof sketch === 'string' ? {} : sketch
    return {
      title: `Task ${id}`,
      writes: [`${id}.txt`],
      dependsOn: needs?.split(',') ?? [],
      ...more,
      id,
    }
  }),
})

/** Holds an agent or a check until the test opens it. */
export function gate() {
  const file = join(temporaryFolder(), 'open')
  return {
    step: { waitFor: file },
    shell: `touch '${file}.reached'; until [ -e '${file}' ]; do sleep 0.1; done`,
    file,
    open: () => writeFileSync(file, ''),
    /** Waits until a command has come to `shell`. */
    reached: () => expect.poll(() => existsSync(`${file}.reached`)).toBe(true),
  }
}

type StartOptions = Partial<CallInput<'run.start'>> & { checks?: string[] }

interface Options {
  rules?: Rule[]
  accounts?: Scenario['accounts']
  repo?: TestRepository
  /** To add to the scripted agent's environment. */
  variables?: Record<string, string>
  /** The data folder. */
  home?: string
  /** A folder of programs that come first on the PATH. */
  tools?: string
  /** In place of the scripted agent's. */
  env?: NodeJS.ProcessEnv
  now?: () => number
}

/** The real app on a temporary data folder. A task with no rule of its own writes `<id>.txt`. */
export async function setUpApp({
  rules = [],
  accounts,
  repo = createRepository(),
  home = temporaryFolder(),
  ...options
}: Options = {}) {
  const script = temporaryFolder()
  const scenario = { accounts, rules: [...rules, forTask('*', [write('{{task}}.txt')])] }
  const env = options.env ?? {
    PATH: [options.tools, process.env.PATH].filter(Boolean).join(delimiter),
    HOME: temporaryFolder(),
    ...isolatedGit,
    ...options.variables,
    ...builtAgents(scenario, script),
  }
  const open = async (surface: AppOptions['surface'] = 'console'): Promise<App> => {
    const app = await openApp({ home, env, surface, now: options.now })
    onTestFinished(() => app.close({ agents: 'stop' }))
    return app
  }

  const world = {
    app: await open(),
    repo,
    home,
    script,
    env,
    open,
    calls: (task?: string) =>
      readCalls(script).filter((call) => task === undefined || call.task === task),
    /** The worktrees that git knows of, other than the user's checkout. */
    worktrees: () => repo.git('worktree', 'list').split('\n').slice(1),
    async restart(agents: 'leave' | 'stop' = 'leave') {
      await world.app.close({ agents })
      world.app = await open()
    },
    /** Starts a run. A plan that is given goes ahead with no review, unless the settings ask for one. */
    async start(plan?: object, { checks, ...input }: StartOptions = {}) {
      const { runId } = await world.app.call('run.start', {
        repo: repo.root,
        spec: '# Sample work\n\nDo the sample work.',
        consent: true,
        brought: plan && { plan: plan as never, assumptions: [] },
        ...input,
        commands: { checks, ...input.commands },
        // Most tests are about something else, and a review would double their calls.
        settings: { requireReview: !plan, verify: 'off', permissions: 'edit', ...input.settings },
      })
      return handleOn(runId)
    },
  }

  function handleOn(runId: string) {
    const get = () => world.app.call('run.get', { runId })
    const worktree = async (taskId: string) =>
      (await world.app.call('task.get', { runId, taskId })).worktree ?? ''
    const handle = {
      runId,
      get,
      worktree,
      do: <Name extends AppCall>(name: Name, input?: Omit<CallInput<Name>, 'runId'>) =>
        world.app.call(name, { runId, ...input } as never),
      comment: (path: string, text: string) =>
        world.app.call('comment.add', {
          runId,
          comment: { path, text, line: 1, side: 'new', quote: 'the first line' },
        }),
      untilTask: (id: string, status: TaskStatus): Promise<RunView> =>
        handle.until((run) => statuses(run)[id] === status),
      async untilWritten(id: string, path: string) {
        await handle.untilTask(id, 'running')
        await expect
          .poll(async () => existsSync(join((await worktree(id)) || home, path)))
          .toBe(true)
      },
      /** Waits until the task's agent asks for `target`. */
      async request(taskId: string, target: string) {
        const requestIn = ({ tasks }: RunView) =>
          tasks.find(({ id }) => id === taskId)?.hold?.request
        return requestIn(await handle.until((run) => requestIn(run)?.target === target))!
      },
      async answerRequest(
        taskId: string,
        target: string,
        answer: 'deny' | { once?: boolean; commands?: string[] },
      ) {
        const place = { runId, taskId, requestId: (await handle.request(taskId, target)).id }
        await (answer === 'deny'
          ? world.app.call('task.deny', place)
          : world.app.call('task.allow', { ...place, commands: [], ...answer }))
      },
      at: (taskId: string) => ({ runId, taskId }),
      settled: () => world.app.follow(runId),
      task: async (id: string) => (await get()).tasks.find((task) => task.id === id),
      async until(condition: (run: RunView) => unknown): Promise<RunView> {
        let run = await get()
        await expect
          .poll(async () => condition((run = await get())) || run)
          .toSatisfy((value) => value !== run)
        return run
      },
      async deliver(method: Delivery['method']) {
        await world.app.call('run.deliver', { runId, method })
        return (await world.app.follow(runId)).delivery
      },
      async answer(answer: ReviewAnswer) {
        const { reviewId } = await world.app.follow(runId)
        await world.app.call('run.review', { runId, reviewId: reviewId ?? 'none', answer })
      },
      history: async () =>
        (await world.app.call('run.history', { runId })).map(({ text }) => text).join('\n'),
      files: async () => repo.git('ls-tree', '-r', '--name-only', (await get()).branch).split('\n'),
      show: async (path: string) => repo.git('show', `${(await get()).branch}:${path}`),
    }
    return handle
  }
  return Object.assign(world, { handleOn })
}

export const statuses = ({ tasks }: RunView) =>
  Object.fromEntries(tasks.map(({ id, status }) => [id, status]))
