import { writeFiles } from '../../support/repository.ts'
import { forTask, half, hangs, type Story, task, whole } from './world.ts'

/** Runs in which no process is at work when the app ends. */
export const runsAtRest: Story[] = [
  {
    title: 'Finished',
    async play(run) {
      await run.start([task('early')])
      await run.settle('done')
      await run.comment('early.txt', 'Say more.')
    },
  },
  {
    title: 'At review',
    rules: [
      {
        match: { readOnly: true, includes: ['# At review'] },
        turns: [{ end: { answer: { title: 'At review', tasks: [task('reviewed')] } } }],
      },
    ],
    async play(run) {
      await run.start(null)
      await run.settle('review')
      await run.call('draft.set', { key: 'constraint', value: 'do not tou' })
    },
  },
  {
    title: 'At a limit',
    rules: [forTask('limited', { steps: [half], end: { limit: { resetsIn: 18_000 } } })],
    async play(run) {
      await run.start([task('limited', { agent: 'codex' })])
      await run.reach(({ status }) => status === 'limited')
    },
  },
  {
    title: 'Delivered',
    repo: { name: 'delivered' },
    async play(run) {
      await run.start([task('merged')])
      await run.settle('done')
      await run.call('run.deliver', { method: 'merge' })
      await run.reach(({ delivery, settled }) => delivery?.state === 'delivered' && settled)
    },
  },
  {
    title: 'Held',
    repo: { name: 'held', files: { 'old.test.js': "it('adds', () => expect(1 + 1).toBe(2))\n" } },
    rules: [
      forTask('asks', { steps: [half], end: { done: '<question>Which colour?</question>' } }),
      forTask('weakens', { steps: [whole, { delete: 'old.test.js' }] }),
      forTask('denied', { steps: [{ denied: 'make generate' }] }),
      forTask('idle', {}),
      forTask('stopped', hangs),
      forTask('taken', hangs),
    ],
    async play(run) {
      const ids = ['asks', 'weakens', 'denied', 'idle', 'stopped', 'taken']
      await run.start(ids.map((id) => task(id)))
      await run.reachHalf('stopped')
      await run.call('task.stop', { taskId: 'stopped' })
      await run.reachHalf('taken')
      await run.call('task.takeOver', { taskId: 'taken' })
      writeFiles(await run.worktree('taken'), { 'taken.txt': 'by hand\n' })
      await run.reach(({ tasks, settled }) => settled && tasks.every(({ hold }) => hold))
    },
  },
  {
    title: 'Paused',
    rules: [forTask('paused', hangs)],
    async play(run) {
      await run.start([task('paused'), task('later', { dependsOn: ['paused'] })])
      await run.reachHalf('paused')
      await run.call('run.pause')
      await run.settle('paused')
      await run.call('task.note', { taskId: 'paused', text: 'Mind the gap.' })
      await run.settle('paused')
    },
  },
  {
    title: 'Partly failed',
    rules: [
      forTask('fails', { steps: [half, { write: 'fails.txt', content: 'oops\n' }] }),
      forTask('skipped', hangs),
    ],
    async play(run) {
      await run.start(
        [task('fine'), task('fails'), task('skipped'), task('blocked', { dependsOn: ['fails'] })],
        {
          commands: { checks: ['! grep -s oops fails.txt'] },
          settings: { failurePolicy: 'continue', waveRetryLimit: 0, repairBudget: 0 },
        },
      )
      await run.reachHalf('skipped')
      await run.call('task.skip', { taskId: 'skipped' })
      await run.settle('partial')
    },
  },
  {
    title: 'Followed up',
    rules: [forTask('follow-up-1', hangs)],
    async play(run) {
      await run.start([task('commented')])
      await run.settle('done')
      await run.comment('commented.txt', 'Find a better word.')
      await run.call('run.requestChanges', { requirements: [] })
      await run.reachHalf('follow-up-1')
      await run.call('run.pause')
      await run.comment('README.md', 'Mention it here.')
      await run.call('run.requestChanges', { requirements: [] })
      await run.settle('paused')
    },
  },
  {
    title: 'Planned again',
    rules: [
      forTask('dropped', hangs),
      {
        match: { readOnly: true, includes: ['Take another way.'] },
        turns: [{ end: { answer: { title: 'Planned again', tasks: [task('instead')] } } }],
      },
    ],
    async play(run) {
      await run.start([task('kept'), task('dropped', { dependsOn: ['kept'] })])
      await run.reachHalf('dropped')
      await run.call('run.replan', { note: 'Take another way.' })
      await run.reach(({ status, settled }) => settled && ['review', 'done'].includes(status))
      const { reviewId } = await run.call('run.get')
      if (reviewId) await run.call('run.review', { reviewId, answer: { action: 'approve' } })
      await run.settle('done')
    },
  },
  {
    title: 'Cancelled',
    rules: [forTask('cancelled', hangs)],
    async play(run) {
      await run.start([task('cancelled')])
      await run.reachHalf('cancelled')
      await run.call('run.cancel')
      await run.settle('cancelled')
    },
  },
]
