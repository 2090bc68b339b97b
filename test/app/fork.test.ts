import { expect, it } from 'vitest'
import { forTask, gate, planner, planOf, setUpApp, statuses, write } from '../support/app.ts'

it('holds exactly the earlier waves, pays for none of them, and outlives its original', async () => {
  const slow = gate()
  const { repo, ...world } = await setUpApp({
    rules: [
      forTask('slow', [slow.step, write('slow.txt')]),
      forTask('b', [write('b.txt', 'first')], [write('b.txt', 'second')]),
    ],
  })
  const requirements = ['R1', 'R2'].map((id) => ({ id, text: `Text of ${id}` }))
  const plan = planOf({ id: 'a', covers: ['R1'] }, 'slow', { id: 'b:a', covers: ['R2'] })
  const run = await world.start({ ...plan, requirements })
  await run.untilTask('b', 'landed')
  await expect(run.do('run.fork', { wave: 1 })).rejects.toThrow('“Task slow” may still land')
  slow.open()
  const original = await run.settled()
  await expect(run.do('run.fork', { wave: 2 })).rejects.toThrow('no wave 3')

  const fork = world.handleOn((await run.do('run.fork', { wave: 1, agent: 'codex' })).runId)
  const inReview = await fork.settled()
  expect([inReview.status, statuses(inReview)]).toEqual(['review', { a: 'landed', slow: 'landed' }])
  expect(inReview.tasks[0]?.agent).toBe('claude')
  expect(repo.git('log', '--format=%s', `main..${inReview.head}`)).toBe('Task slow\nTask a')
  expect(repo.git('ls-tree', '--name-only', inReview.head)).toBe('README.md\na.txt\nslow.txt')
  expect(await run.get()).toMatchObject({ head: original.head, revision: original.revision })

  await fork.answer({ action: 'approve' })
  expect(await fork.settled()).toMatchObject({ status: 'done', headline: '3 tasks landed' })
  expect(world.calls().slice(3)).toMatchObject([{ task: 'b', provider: 'codex' }])
  expect((await fork.do('report.get')).requirements).toMatchObject([
    { id: 'R1', taskIds: ['a'] },
    { id: 'R2', taskIds: ['b'] },
  ])
  expect((await fork.do('task.undoPreview', { taskId: 'a' })).reverts).toHaveLength(2)
  const tokensOfB = async (of: typeof run) => (await of.task('b'))?.tokens
  expect(await fork.do('run.comparison', { otherId: run.runId })).toMatchObject({
    sides: [
      { relation: 'the original', agents: ['claude'], spent: { tokens: await tokensOfB(run) } },
      { agents: ['codex'], tokens: await tokensOfB(fork) },
    ],
    files: [{ path: 'b.txt', added: 1, removed: 1 }],
  })

  const second = world.handleOn((await fork.do('run.fork', { wave: 1 })).runId)
  expect((await second.settled()).title).toBe('Sample work (fork)')
  for (const each of [run, fork]) {
    repo.git('branch', '-D', (await each.get()).branch)
    await each.do('run.delete')
  }
  repo.git('reflog', 'expire', '--expire=now', '--all')
  repo.git('gc', '--quiet', '--prune=now')
  await second.answer({ action: 'approve' })
  await second.settled()
  expect((await second.deliver('squash'))?.state).toBe('delivered')
  expect(repo.git('ls-tree', '--name-only', 'main')).toBe('README.md\na.txt\nb.txt\nslow.txt')
})

it('plans again what the branch lacks, and tells the planner what it has', async () => {
  const world = await setUpApp({ rules: [planner('Refine the plan', planOf('other'))] })
  const run = await world.start(planOf('a', 'b', 'c:b'))
  await run.settled()
  await run.do('task.undo', { taskId: 'b' })
  const { base } = await run.settled()
  expect(await run.do('run.forkPreview', { wave: 1 })).toMatchObject({
    keeps: ['Task a'],
    plans: ['Task b', 'Task c'],
  })
  const first = world.handleOn((await run.do('run.fork', { wave: 0 })).runId)
  expect(await first.settled()).toMatchObject({ head: base.commit, tasks: [] })

  const fork = world.handleOn((await run.do('run.fork', { wave: 1 })).runId)
  await fork.answer({
    action: 'refine',
    constraints: [{ text: 'One task.', protect: [], taskId: null }],
  })
  await fork.answer({ action: 'approve' })
  await fork.settled()
  expect(await fork.files()).toEqual(['README.md', 'a.txt', 'other.txt'])
  expect(world.calls().at(-2)?.prompt).toMatch(/These tasks have landed[^]*Task a/)
})
