import { writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { gitIn, temporaryFolder, writeFiles } from '../../support/repository.ts'
import { unfinishedJobs } from './cut-power.ts'
import { until } from './until.ts'
import { forTask, hangs, stallsOn, type Story, task, whole } from './world.ts'

const cues = temporaryFolder()
const cue = (name: string) => join(cues, name)
let unheardCall = ''

/** Runs whose agents and checks are at work when the app ends. */
export const runsAtWork: Story[] = [
  {
    title: 'Updating',
    repo: { name: 'updating' },
    rules: [forTask('update-1', hangs)],
    async play(run) {
      await run.start([task('contested')])
      await run.settle('done')
      writeFiles(run.repo, { 'contested.txt': 'from main\n', 'main.txt': 'from main\n' })
      gitIn(run.repo, 'add', '--all')
      gitIn(run.repo, 'commit', '-m', 'Move on')
      await run.call('run.updateFromBase')
      await run.reachHalf('update-1')
    },
  },
  {
    title: 'At the gate',
    repo: { name: 'gate' },
    rules: [
      forTask('behind', { steps: [{ waitFor: cue('behind') }, whole] }),
      forTask('repairing', { steps: [{ write: 'repairing.txt', content: 'oops\n' }] }, hangs),
      forTask('unheard', { steps: [whole, { waitFor: cue('unheard') }] }),
    ],
    async play(run) {
      const ids = ['landing', 'behind', 'checking', 'repairing', 'unheard']
      const commands = {
        checks: [stallsOn('landing.txt')],
        quickChecks: ['! grep -s oops repairing.txt', stallsOn('checking.txt')],
      }
      await run.start(
        ids.map((id) => task(id)),
        { commands, settings: { agents: 5 } },
      )
      const reachCheck = (taskId: string, stalling: string) =>
        until(async () =>
          (await run.call('task.get', { taskId })).checks.some(
            ({ command, result }) => command === stalling && result === 'running',
          ),
        )
      await run.reachTask('landing', 'landing')
      await reachCheck('landing', stallsOn('landing.txt'))
      writeFileSync(cue('behind'), '')
      await run.reachTask('behind', 'landing')
      await reachCheck('checking', stallsOn('checking.txt'))
      await run.reachHalf('repairing', 'repairing')
      unheardCall = (await run.call('task.get', { taskId: 'unheard' })).calls[0].id
    },
    // An agent outlives the app, so this one finishes with nobody to record that it has.
    async whileClosed({ home }) {
      writeFileSync(cue('unheard'), '')
      await until(() => !unfinishedJobs(home).some((dir) => basename(dir) === unheardCall))
    },
  },
  {
    title: 'In mid-wave',
    rules: [forTask('midway', hangs)],
    async play(run) {
      await run.start([task('first'), task('midway'), task('last', { dependsOn: ['midway'] })])
      await run.reachTask('first', 'landed')
      await run.reachHalf('midway')
    },
  },
]
