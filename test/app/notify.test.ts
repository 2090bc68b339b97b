import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, it } from 'vitest'
import { morningOf } from '../../src/shared/morning.ts'
import { forTask, gate, planOf, setUpApp } from '../support/app.ts'
import { temporaryFolder } from '../support/repository.ts'

it('tells of each review, hold and end once, over restarts, while the overview follows', async () => {
  const world = await setUpApp({
    rules: [forTask('idle', []), forTask('follow-up-1', { end: { fail: 'No.' } })],
  })
  const log = join(temporaryFolder(), 'told')
  writeFileSync(log, '')
  const told = () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
  const notifyBy = (notifyCommand: string) =>
    world.app.call('settings.update', { patch: { notifyCommand } })
  const morning = async () => morningOf((await world.app.call('overview', {})).runs, '')
  await notifyBy(`cat >> '${log}'`)

  const plan = { ...planOf('a', 'idle'), title: 'It’s "$HOME"; `id`' }
  const run = await world.start(plan, {
    settings: { requireReview: true, waveRetryLimit: 0, repairBudget: 0 },
  })
  await run.settled()
  await world.restart()
  await run.answer({ action: 'approve' })
  await run.untilTask('a', 'landed')
  await run.settled()
  expect((await morning()).needsYou).toMatchObject([
    { digest: { need: expect.stringMatching(/^“Task idle” needs you\. \w/) } },
  ])
  await world.restart()
  await notifyBy(`cat >> '${log}' `)
  await run.settled()

  // It hangs after it has read the event, and the run neither waits for it nor repeats it.
  const hang = gate()
  await notifyBy(`cat >> '${log}'; ${hang.shell}; exit 3`)
  await world.app.call('task.accept', run.at('idle'))
  const { tokens, branch, head } = await run.settled()
  await hang.reached()
  const other = await world.open()
  expect(await morning()).toMatchObject({ ready: [{ id: run.runId }], cost: { tokens } })
  // A commit that no task made, as a stacked run's, is no second end.
  const byHand = world.repo.git('commit-tree', `${head}^{tree}`, '-p', head, '-m', 'By hand')
  world.repo.git('branch', '-f', branch, byHand)
  await run.deliver('merge')
  hang.open()
  await run.until(({ notices }) => notices.some(({ detail }) => detail.includes('exited with 3')))
  await other.close()
  expect((await run.history()).match(/The notify command failed/g)).toHaveLength(1)
  expect(told()).toMatchObject([
    { event: 'needs-you', run: { id: run.runId, title: plan.title, status: 'review' } },
    { event: 'needs-you', task: 'idle' },
    { event: 'ended', text: `${plan.title}: 2 tasks landed.`, run: { status: 'done', tokens } },
  ])

  // As an earlier version left it.
  const database = new Database(join(world.home, 'downbeat.db'))
  database.exec(`UPDATE run_index SET summary = json_remove(summary, '$.digest')`).close()
  expect(tokens).toBeGreaterThan(0)
  expect(await morning()).toMatchObject({
    ready: [],
    finished: [{ digest: { tokens, work: { state: 'delivered' } } }],
  })

  await notifyBy('')
  await run.comment('a.txt', 'Once more.')
  await run.do('run.requestChanges', { requirements: [] })
  await run.settled()
  expect((await morning()).needsYou).toMatchObject([
    { digest: { need: expect.stringContaining('failed'), work: { state: 'delivered' } } },
  ])
})

it('names a follower that started while the closing report was being written', async () => {
  const report = gate()
  const world = await setUpApp({
    rules: [
      { match: { heading: '# Closing report' }, turns: [{ steps: [report.step] }] },
      forTask('b', [gate().step]),
    ],
  })
  const log = join(temporaryFolder(), 'told')
  writeFileSync(log, '')
  await world.app.call('settings.update', { patch: { notifyCommand: `cat >> '${log}'` } })
  const a = await world.start(planOf('a'), { settings: { closingReport: true } })
  const b = await world.start(planOf('b'), { after: a.runId })
  await b.untilTask('b', 'running')
  report.open()
  await expect.poll(() => readFileSync(log, 'utf8')).toContain(`"followers":["${b.runId}"]`)
})
