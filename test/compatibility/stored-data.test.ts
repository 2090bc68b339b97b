import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { readCalls } from '../../src/main/agents/scripted/calls.ts'
import { scriptedEnvironment } from '../../src/main/agents/scripted/environment.ts'
import { openApp } from '../../src/main/app/open-app.ts'
import { gitIn, isolatedGit, temporaryFolder } from '../support/repository.ts'
import { unpack } from './archive.ts'

const FIXTURES = join(import.meta.dirname, 'fixtures')

it.each(readdirSync(FIXTURES))(
  'opens the data folder of %s, and finishes its suspended runs',
  async (fixture) => {
    const root = temporaryFolder()
    unpack(join(FIXTURES, fixture), root)
    const script = join(root, 'script')
    const before = readCalls(script)
    const rules = [{ turns: [{ steps: [{ write: '{{task}}.txt', content: 'done\n' }] }] }]
    const env = {
      PATH: process.env.PATH,
      HOME: temporaryFolder(),
      ...isolatedGit,
      ...scriptedEnvironment({ rules }, script),
    }
    const app = await openApp({ home: join(root, 'home'), env, surface: 'command line' })
    onTestFinished(() => app.close({ agents: 'stop' }))

    const { runs, settings } = await app.call('overview', {})
    expect(settings.maxAgents).toBe(6)
    expect(runs.map(({ title, status }) => [title, status])).toEqual([
      ['In mid-wave', 'running'],
      ['At a limit', 'limited'],
      ['At review', 'review'],
      ['Finished', 'done'],
    ])
    const [midWave = '', limited = '', review = '', finished = ''] = runs.map(({ id }) => id)
    expect(await app.call('comment.list', { runId: finished })).toMatchObject([
      { text: 'Say more.' },
    ])
    expect(await app.call('draft.get', { runId: review, key: 'constraint' })).toBe('do not tou')
    const { calls } = await app.call('task.get', { runId: finished, taskId: 'early' })
    const { events } = await app.call('call.transcript', { callId: calls[0]?.id ?? '', query: {} })
    expect(events).toContainEqual(expect.objectContaining({ title: 'early.txt' }))

    const { reviewId } = await app.call('run.get', { runId: review })
    await app.call('run.review', {
      runId: review,
      reviewId: reviewId ?? '',
      answer: { action: 'approve' },
    })
    await app.call('run.resume', { runId: limited })
    const ended = await Promise.all([midWave, limited, review].map((runId) => app.follow(runId)))
    expect(
      ended.map(({ status, branch }) => [
        status,
        gitIn(join(root, 'repo'), 'ls-tree', '--name-only', branch),
      ]),
    ).toEqual([
      ['done', 'README.md\nfirst.txt\nlast.txt\nmidway.half\nmidway.txt'],
      ['done', 'README.md\nlimited.half\nlimited.txt'],
      ['done', 'README.md\nreviewed.txt'],
    ])

    const since = readCalls(script).slice(before.length)
    const sessionBefore = (task: string | null) =>
      before.find((call) => call.task === task)?.session
    expect(
      Object.fromEntries(since.map(({ task, session }) => [task, session === sessionBefore(task)])),
    ).toEqual({
      midway: true,
      limited: true,
      last: false,
      reviewed: false,
    })
  },
)
