import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { scriptedEnvironment } from '../../../src/main/scripted/environment.ts'
import type { Rule, Step, Turn } from '../../../src/main/scripted/scenario.ts'
import { openApp } from '../../../src/main/app/open-app.ts'
import type { AppCall, CallInput } from '../../../src/shared/contract.ts'
import type { RunView } from '../../../src/shared/views/run.ts'
import {
  createRepository,
  type Files,
  isolatedGit,
  temporaryFolder,
} from '../../support/repository.ts'
import { until } from './until.ts'

/** How one run of the fixture comes to be. A task's id is used by no other story. */
export interface Story {
  title: string
  /** The folder of its repository, if not the shared one, and what that holds beside a README. */
  repo?: { name: string; files?: Files }
  rules?: Rule[]
  play(stage: Stage): Promise<unknown>
  whileClosed?(stage: Stage): Promise<unknown>
}
type Stage = ReturnType<Awaited<ReturnType<typeof openWorld>>['stage']>

export const task = (id: string, more = {}) => ({
  id,
  title: `Task ${id}`,
  writes: [`${id}.txt`],
  ...more,
})
export const forTask = (id: string, ...turns: Turn[]): Rule => ({ match: { task: id }, turns })
export const half: Step = { write: '{{task}}.half', content: 'begun\n' }
export const whole: Step = { write: '{{task}}.txt', content: 'done\n' }
export const hangs: Turn = { steps: [half], end: 'hang' }

/** A check that never ends on a tree with this file, though only while the fixture is written. */
export const stallsOn = (file: string) =>
  `while test -n "$FIXTURE_STALLS" && test -f ${file}; do sleep 1; done`

export async function openWorld(root: string, stories: Story[]) {
  const [home, script] = [join(root, 'home'), join(root, 'script')]
  const rules = [...stories.flatMap(({ rules = [] }) => rules), { turns: [{ steps: [whole] }] }]
  const env = {
    PATH: process.env.PATH,
    HOME: temporaryFolder(),
    FIXTURE_STALLS: '1',
    ...isolatedGit,
    ...scriptedEnvironment({ rules }, script),
  }
  const app = await openApp({ home, env, surface: 'console' })
  const runIds = new Map<string, string>()

  function stage({ title, repo: { name, files } = { name: 'repo' } }: Story) {
    const repo = join(root, name)
    if (!existsSync(repo)) {
      const made = createRepository({ 'README.md': '# Sample\n', ...files })
      cpSync(made.root, repo, { recursive: true })
    }
    const call = <Name extends AppCall>(name: Name, input?: Omit<CallInput<Name>, 'runId'>) =>
      app.call(name, { runId: runIds.get(title), ...input } as never)
    const worktree = async (taskId: string) => (await call('task.get', { taskId })).worktree ?? ''
    const reach = (condition: (run: RunView) => unknown) =>
      until(
        async () => condition(await call('run.get')),
        async () => (await call('run.get')).tasks.map(({ id, status, why }) => [id, status, why]),
      )
    const reachTask = (taskId: string, status: string) =>
      reach(({ tasks }) => tasks.find(({ id }) => id === taskId)?.status === status)

    return {
      home,
      repo,
      call,
      worktree,
      reach,
      reachTask,
      settle: (status: string) => reach((run) => run.status === status && run.settled),
      /** Waits for an agent that `hangs` to have done its half. */
      async reachHalf(taskId: string, status = 'running') {
        await reachTask(taskId, status)
        await until(async () => existsSync(join(await worktree(taskId), `${taskId}.half`)))
      },
      comment: (path: string, text: string) =>
        call('comment.add', { comment: { path, line: 1, side: 'new', quote: 'done', text } }),
      /** With no tasks, the planner is asked and its plan goes to review. */
      async start(
        tasks: ReturnType<typeof task>[] | null,
        { commands, settings }: Partial<CallInput<'run.start'>> = {},
      ) {
        const { runId } = await app.call('run.start', {
          repo,
          spec: `# ${title}`,
          consent: true,
          commands: { checks: ['test -f README.md'], ...commands },
          settings: { requireReview: !tasks, ...settings },
          brought: tasks ? { plan: { title, tasks }, assumptions: [] } : undefined,
        })
        runIds.set(title, runId)
      },
    }
  }
  return { app, home, stage }
}
