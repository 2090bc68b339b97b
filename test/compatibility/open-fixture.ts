import { join } from 'node:path'
import { readCalls } from '../../src/main/scripted/calls.ts'
import { scriptedEnvironment } from '../../src/main/scripted/environment.ts'
import { openApp } from '../../src/main/app/open-app.ts'
import type { AppCall, CallInput } from '../../src/shared/contract.ts'
import { forTask, write } from '../support/app.ts'
import { gitIn, isolatedGit, temporaryFolder } from '../support/repository.ts'
import { unpackFixture } from './fixtures.ts'

const rules = [
  forTask('update-1', [write('contested.txt', 'from both\n')]),
  forTask('*', [write('{{task}}.txt', 'done\n')]),
]

/** Today's app on a release's data folder. It drives a run only while that is followed. */
export async function openFixture(name: string) {
  const root = unpackFixture(name)
  const script = join(root, 'script')
  const before = readCalls(script)
  const env = {
    PATH: process.env.PATH,
    HOME: temporaryFolder(),
    ...isolatedGit,
    ...scriptedEnvironment({ rules }, script),
  }
  const app = await openApp({ home: join(root, 'home'), env, surface: 'command line' })
  const { runs } = await app.call('overview', {})

  const callsSince = () => readCalls(script).slice(before.length)

  /** A call for no task, or for one that no run has any more, counts against every run. */
  async function callsOf(runId: string) {
    const calls = callsSince()
    const others = await Promise.all(
      runs.filter(({ id }) => id !== runId).map(({ id }) => app.call('run.get', { runId: id })),
    )
    const theirs = others.flatMap(({ tasks }) => tasks.map(({ id }) => id))
    return calls.filter(({ task }) => task === null || !theirs.includes(task))
  }

  function run(title: string) {
    const found = runs.find((run) => run.title === title)
    if (!found) throw new Error(`${name} has no run "${title}".`)
    const { id: runId, repo } = found
    const call = <Name extends AppCall>(name: Name, input?: Omit<CallInput<Name>, 'runId'>) =>
      app.call(name, { runId, ...input } as never)
    const git = (...args: string[]) => gitIn(repo, ...args)
    return {
      repo,
      call,
      git,
      promptOf: (task: string) => callsSince().find((call) => call.task === task)?.prompt,
      show: async (path: string) => git('show', `${(await call('run.get')).branch}:${path}`),
      /** Drives the run until it rests, and says what it has landed and which agents that took. */
      async finish() {
        const { status, branch } = await app.follow(runId)
        const calls = (await callsOf(runId)).map(({ task, session }) => {
          const isSame = before.some((call) => call.task === task && call.session === session)
          return `${task} ${isSame ? 'goes on' : 'begins'}`
        })
        const files = git('ls-tree', '--name-only', branch).split('\n')
        return { status, files: files.filter((file) => file !== 'README.md'), calls: calls.sort() }
      },
    }
  }
  return { app, run }
}
