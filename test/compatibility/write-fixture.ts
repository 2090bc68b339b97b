// Writes fixtures/<version>.json.gz with the code as it is. Run it once for each release, on Node 24.
import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { readCalls } from '../../src/main/agents/scripted/calls.ts'
import { scriptedEnvironment } from '../../src/main/agents/scripted/environment.ts'
import { openApp } from '../../src/main/app/open-app.ts'
import { readClaim } from '../../src/main/process/job-files.ts'
import type { RunView } from '../../src/shared/views/run.ts'
import { createRepository, isolatedGit, temporaryFolder } from '../support/repository.ts'
import { pack } from './archive.ts'

Object.assign(process.env, isolatedGit)
const project = join(import.meta.dirname, '../..')
const root = temporaryFolder()
const [home, repo, script] = [join(root, 'home'), join(root, 'repo'), join(root, 'script')]
cpSync(createRepository().root, repo, { recursive: true })

const task = (id: string, more = {}) => ({
  id,
  title: `Task ${id}`,
  writes: [`${id}.txt`],
  ...more,
})
const half = { write: '{{task}}.half', content: 'begun\n' }
const rules = [
  {
    match: { heading: '# Plan' },
    turns: [{ end: { answer: { title: 'At review', tasks: [task('reviewed')] } } }],
  },
  { match: { task: 'limited' }, turns: [{ steps: [half], end: { limit: { resetsIn: 18_000 } } }] },
  { match: { task: 'midway' }, turns: [{ steps: [half], end: 'hang' as const }] },
  { turns: [{ steps: [{ write: '{{task}}.txt', content: 'done\n' }] }] },
]
const env = {
  PATH: process.env.PATH,
  HOME: temporaryFolder(),
  ...isolatedGit,
  ...scriptedEnvironment({ rules }, script),
}
const app = await openApp({ home, env, surface: 'console' })

async function start(
  title: string,
  tasks: ReturnType<typeof task>[] | null,
  reached: (run: RunView) => unknown,
) {
  const { runId } = await app.call('run.start', {
    repo,
    spec: `# ${title}`,
    consent: true,
    commands: { checks: ['test -f README.md'] },
    settings: { requireReview: !tasks },
    brought: tasks ? { plan: { title, tasks }, assumptions: [] } : undefined,
  })
  while (!(await reached(await app.call('run.get', { runId })))) await sleep(50)
  return runId
}

await app.call('settings.update', { patch: { maxAgents: 6 } })
const finished = await start(
  'Finished',
  [task('early')],
  ({ status, settled }) => status === 'done' && settled,
)
const comment = {
  path: 'early.txt',
  line: 1,
  side: 'new' as const,
  quote: 'done',
  text: 'Say more.',
}
await app.call('comment.add', { runId: finished, comment })
const reviewed = await start(
  'At review',
  null,
  ({ status, settled }) => status === 'review' && settled,
)
await app.call('draft.set', { runId: reviewed, key: 'constraint', value: 'do not tou' })
await start(
  'At a limit',
  [task('limited', { agent: 'codex' })],
  ({ status }) => status === 'limited',
)
const midway = await start(
  'In mid-wave',
  [task('first'), task('midway'), task('last', { dependsOn: ['midway'] })],
  ({ tasks }) =>
    tasks[0]?.status === 'landed' &&
    readdirSync(join(home, 'worktrees'), { recursive: true }).some((path) =>
      String(path).endsWith('midway.half'),
    ),
)
await app.close({ agents: 'leave' })

// As in a power cut: the agent and its keeper end with no word.
const [call] = readdirSync(join(home, 'runs', midway))
  .map((id) => join(home, 'runs', midway, id))
  .filter((dir) => !readdirSync(dir).some((name) => name.startsWith('exit')))
for (const pid of [
  readClaim(call ?? '')?.keeper.pid,
  readCalls(script).find(({ task }) => task === 'midway')?.pid,
]) {
  if (!pid) throw new Error('The agent in mid-wave was not found.')
  process.kill(pid, 'SIGKILL')
}

const { version } = JSON.parse(readFileSync(join(project, 'package.json'), 'utf8'))
pack(root, join(import.meta.dirname, 'fixtures', `${version}.json.gz`), {
  [process.execPath]: 'node',
  [project]: '/downbeat',
})
