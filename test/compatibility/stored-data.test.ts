import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { FIXTURES } from './fixtures.ts'
import { openFixture } from './open-fixture.ts'

describe.each(FIXTURES)('the data folder of %s', (fixture) => {
  let old: Awaited<ReturnType<typeof openFixture>>
  beforeAll(async () => void (old = await openFixture(fixture)))
  afterAll(() => old.app.close({ agents: 'stop' }))

  it('shows every run and task as it was left', async () => {
    const { runs } = await old.app.call('overview', {})
    const seen = {}
    for (const { id, title, status } of runs) {
      const { tasks } = await old.app.call('run.get', { runId: id })
      seen[title] = [
        status,
        ...tasks.map(({ id, status, hold }) => [id, status, hold?.kind].join(' ').trim()),
      ]
    }
    expect(seen).toEqual({
      Finished: ['done', 'early landed'],
      'At review': ['review'],
      'At a limit': ['limited', 'limited limited'],
      Delivered: ['done', 'merged landed'],
      Held: [
        'needs-human',
        'asks held question',
        'weakens held weakened',
        'denied held denied',
        'idle held empty',
        'stopped held stopped',
        'taken held taken-over',
      ],
      Paused: ['paused', 'paused queued', 'later queued'],
      'Partly failed': [
        'partial',
        'fine landed',
        'fails failed',
        'skipped skipped',
        'blocked skipped',
      ],
      'Followed up': ['paused', 'commented landed', 'follow-up-1 queued', 'follow-up-2 queued'],
      'Planned again': ['done', 'kept landed', 'instead landed'],
      Cancelled: ['cancelled', 'cancelled cancelled'],
      Updating: ['running', 'contested landed', 'update-1 running'],
      'At the gate': [
        'running',
        'landing landing',
        'behind landing',
        'checking checking',
        'repairing repairing',
        'unheard running',
      ],
      'In mid-wave': ['running', 'first landed', 'midway running', 'last queued'],
    })
  })

  it('keeps the settings', async () => {
    expect((await old.app.call('overview', {})).settings).toMatchObject({
      maxAgents: 6,
      maxChecks: 3,
      billing: {
        claude: { allowApiKey: false, allowOverage: true },
        codex: { allowApiKey: true, allowOverage: false },
      },
    })
  })

  it('keeps comments, drafts, transcripts and deliveries', async () => {
    const finished = old.run('Finished')
    expect(await finished.call('diff.comments', { scope: { kind: 'run' } })).toMatchObject([
      { text: 'Say more.', taskId: null },
    ])
    expect(await old.run('At review').call('draft.get', { key: 'constraint' })).toBe('do not tou')
    const { calls } = await finished.call('task.get', { taskId: 'early' })
    const { events } = await old.app.call('call.transcript', { callId: calls[0].id, query: {} })
    expect(events).toContainEqual(expect.objectContaining({ title: 'early.txt' }))

    const delivered = old.run('Delivered')
    expect(await delivered.call('run.get')).toMatchObject({
      headline: 'Merged',
      delivery: { method: 'merge', state: 'delivered' },
    })
    expect(delivered.git('show', 'main:merged.txt')).toBe('done')
  })

  it('keeps the consent to a repository’s commands, and to no others', async () => {
    const start = (check: string) =>
      old.app.call('run.start', {
        repo: old.run('Delivered').repo,
        spec: '# Once more',
        brought: {
          plan: { title: 'Once more', tasks: [{ id: 'a', title: 'A' }] },
          assumptions: [],
        },
        commands: { checks: [check] },
        settings: { permissions: 'edit' },
      })
    await expect(start('test -f other.md')).rejects.toThrow('agree to them')
    const { runId } = await start('test -f README.md')
    expect((await old.app.follow(runId)).status).toBe('review')
  })

  // Each list of calls is whole, so a finished call that is made again shows in it.
  describe.concurrent('goes on', () => {
    it('from review', async () => {
      const run = old.run('At review')
      const { reviewId } = await run.call('run.get')
      await run.call('run.review', { reviewId: reviewId ?? '', answer: { action: 'approve' } })
      expect(await run.finish()).toEqual({
        status: 'done',
        files: ['reviewed.txt'],
        calls: ['reviewed begins'],
      })
    })

    it('from every hold', async () => {
      const run = old.run('Held')
      await run.call('task.note', { taskId: 'asks', text: 'Green.' })
      await run.call('task.accept', { taskId: 'weakens' })
      await run.call('task.allow', { taskId: 'denied', commands: ['make generate'] })
      await run.call('task.accept', { taskId: 'idle' })
      await run.call('task.retry', { taskId: 'stopped' })
      await run.call('task.handBack', { taskId: 'taken' })
      expect(await run.finish()).toEqual({
        status: 'done',
        files: [
          'asks.half',
          'asks.txt',
          'denied.txt',
          'stopped.half',
          'stopped.txt',
          'taken.half',
          'taken.txt',
          'weakens.txt',
        ],
        calls: ['asks goes on', 'denied goes on', 'stopped goes on'],
      })
      expect(run.promptOf('asks')).toContain('Green.')
      expect(await run.show('taken.txt')).toBe('by hand')
    })

    it('from the checks, a repair, the merge queue, and a call that ended unseen', async () => {
      const run = old.run('At the gate')
      expect(await run.finish()).toEqual({
        status: 'done',
        files: [
          'behind.txt',
          'checking.txt',
          'landing.txt',
          'repairing.half',
          'repairing.txt',
          'unheard.txt',
        ],
        calls: ['repairing goes on'],
      })
      const { branch } = await run.call('run.get')
      expect(run.git('rev-list', '--count', `main..${branch}`)).toBe('5')
    })

    it('from a limit', async () => {
      const run = old.run('At a limit')
      await run.call('run.resume')
      expect(await run.finish()).toEqual({
        status: 'done',
        files: ['limited.half', 'limited.txt'],
        calls: ['limited goes on'],
      })
    })

    it('from the middle of a wave', async () => {
      expect(await old.run('In mid-wave').finish()).toEqual({
        status: 'done',
        files: ['first.txt', 'last.txt', 'midway.half', 'midway.txt'],
        calls: ['last begins', 'midway goes on'],
      })
    })

    it('from a pause, with a note that the agent has not heard', async () => {
      const run = old.run('Paused')
      await run.call('run.resume')
      expect(await run.finish()).toEqual({
        status: 'done',
        files: ['later.txt', 'paused.half', 'paused.txt'],
        calls: ['later begins', 'paused goes on'],
      })
      expect(run.promptOf('paused')).toContain('Mind the gap.')
    })

    it('from failed and skipped tasks, with the one that they held up', async () => {
      const run = old.run('Partly failed')
      await expect(run.call('task.retry', { taskId: 'blocked' })).rejects.toThrow('Retry that task')
      await run.call('task.retry', { taskId: 'fails' })
      await run.call('task.retry', { taskId: 'skipped' })
      expect(await run.finish()).toEqual({
        status: 'done',
        files: [
          'blocked.txt',
          'fails.half',
          'fails.txt',
          'fine.txt',
          'skipped.half',
          'skipped.txt',
        ],
        calls: ['blocked begins', 'fails begins', 'skipped begins'],
      })
    })

    it('from follow-ups, whose wave a further one joins', async () => {
      const run = old.run('Followed up')
      const comment = { path: 'new.txt', line: 1, side: 'new' as const, quote: '', text: 'More.' }
      await run.call('comment.add', { comment })
      await run.call('run.requestChanges', { requirements: [] })
      expect((await run.call('run.get')).tasks.map(({ wave }) => wave)).toEqual([0, 1, 2, 2])
      expect(
        (await run.call('diff.comments', { scope: { kind: 'run' } })).map(({ taskId }) => taskId),
      ).toEqual(['follow-up-1', 'follow-up-2', 'follow-up-3'])
      await run.call('run.resume')
      expect(await run.finish()).toEqual({
        status: 'done',
        files: [
          'commented.txt',
          'follow-up-1.half',
          'follow-up-1.txt',
          'follow-up-2.txt',
          'follow-up-3.txt',
        ],
        calls: ['follow-up-1 goes on', 'follow-up-2 begins', 'follow-up-3 begins'],
      })
      expect(run.promptOf('follow-up-2')).toContain('Mention it here.')
    })

    it('from a conflict in an update, which still lands as a merge', async () => {
      const run = old.run('Updating')
      await expect(run.call('run.updateFromBase')).rejects.toThrow('An update is under way.')
      expect(await run.finish()).toEqual({
        status: 'done',
        files: ['contested.txt', 'main.txt', 'update-1.half'],
        calls: ['update-1 goes on'],
      })
      expect(await run.show('contested.txt')).toBe('from both')
      expect(run.git('rev-list', `${(await run.call('run.get')).branch}..main`)).toBe('')
    })

    it('from a second plan, without the task that it dropped', async () => {
      const run = old.run('Planned again')
      expect(await run.finish()).toEqual({
        status: 'done',
        files: ['instead.txt', 'kept.txt'],
        calls: [],
      })
    })
  })
})
