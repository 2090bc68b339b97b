import { execa } from 'execa'
import { expect, it, onTestFinished } from 'vitest'
import { InputError } from '../../src/shared/input-error.ts'
import { forTask, gate, planOf, setUpApp, write } from '../support/app.ts'
import { builtCli } from '../support/built.ts'

/** The console in this process, with a run at review, and the command line in others. */
async function sideBySide() {
  const held = gate()
  const world = await setUpApp({ rules: [forTask('a', [held.step, write('a.txt')])] })
  const run = await world.start(planOf('a', 'b:a'), { settings: { requireReview: true } })
  const { reviewId } = await run.settled()
  const downbeat = (command: string, ...flags: string[]) => {
    const child = execa(process.execPath, [builtCli, command, run.runId, '--json', ...flags], {
      env: { ...world.env, DOWNBEAT_HOME: world.home, ELECTRON_RUN_AS_NODE: '1' },
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
    })
    onTestFinished(() => void child.kill('SIGKILL'))
    return child
  }
  async function expectEverythingOnce() {
    const { status, branch } = await run.settled()
    expect(status).toBe('done')
    expect(world.calls().map(({ task }) => task)).toEqual(['a', 'b'])
    expect(world.repo.git('rev-list', '--count', `main..${branch}`)).toBe('2')
  }
  return { world, run, held, downbeat, expectEverythingOnce, reviewId: reviewId ?? '' }
}

it('takes one approval, and has the console go on when the command line is killed', async () => {
  const { world, run, held, downbeat, expectEverythingOnce, reviewId } = await sideBySide()
  await world.app.close()
  const approving = downbeat('approve')
  await expect.poll(() => world.calls()).toHaveLength(1)

  world.app = await world.open()
  await expect(
    world.app.call('run.review', { runId: run.runId, reviewId, answer: { action: 'approve' } }),
  ).rejects.toThrow(InputError)
  await world.app.call('run.first', { runId: run.runId, first: true })
  expect(world.app.working()).toBe(0)

  approving.kill('SIGKILL')
  await expect.poll(() => world.app.working()).toBe(1)
  held.open()
  await expectEverythingOnce()
})

it('has the command line follow the console, and go on when the console quits', async () => {
  const { world, run, held, downbeat, expectEverythingOnce } = await sideBySide()
  await run.answer({ action: 'approve' })
  await expect.poll(() => world.calls()).toHaveLength(1)
  // The change shows that it has started: a run that is at work has nothing to resume.
  const following = downbeat('resume', '--agents', '7')
  await expect
    .poll(async () => (await world.app.call('run.get', { runId: run.runId })).settings.agents)
    .toBe(7)

  await world.app.close()
  held.open()

  const { exitCode, stdout } = await following
  expect([exitCode, JSON.parse(stdout).status]).toEqual([0, 'done'])
  world.app = await world.open()
  await expectEverythingOnce()
})
