import { expect, it } from 'vitest'
import { forTask, planOf, setUpApp } from '../support/app.ts'
import { constraintAmong } from '../support/constraint.ts'
import { createRepository } from '../support/repository.ts'

it('keeps the report, the agents and the work of a finished run through what is done to it later', async () => {
  const met = { id: 'R1', verdict: 'met', note: '', places: [{ path: 'a.txt', line: 1 }] }
  const answers = [{ requirements: [met] }, { nothing: true }]
  const { repo, ...world } = await setUpApp({
    repo: createRepository({ '.mcp.json': '{"mcpServers":{"docs":{}}}' }),
    rules: [
      {
        match: { heading: '# Closing report' },
        turns: answers.map((answer) => ({ end: { answer } })),
      },
    ],
  })
  const requirements = [{ id: 'R1', text: 'Has an a' }]
  const run = await world.start({ ...planOf({ id: 'a', covers: ['R1'] }), requirements })
  const { branch, head } = await run.settled()

  for (let asked = 0; asked < answers.length; asked++) {
    await run.do('run.report')
    await run.settled()
  }
  expect.soft(await run.do('report.get')).toMatchObject({
    verdict: 'met',
    closing: { state: 'current', text: expect.stringContaining('Asking again failed') },
  })

  await run.do('run.configure', { settings: { agent: 'codex', mcpServers: ['docs'] } })
  expect.soft((await run.task('a'))?.agent).toBe('claude')

  const settings = { mcpServers: ['dcos'] }
  for (const attempt of [
    () => run.do('run.configure', { settings }),
    () => world.app.call('settings.update', { patch: { run: settings } }),
    () => world.start(planOf('b'), { settings: { ...settings, requireReview: true } }),
  ])
    expect.soft(await attempt().catch(String)).toMatch(/no MCP server called "dcos".*"docs"/)

  await run.settled()
  expect((await run.do('run.deletion')).keeps[0]).toContain(`The branch ${branch}, with all`)
  repo.git('branch', '-D', branch)
  expect.soft((await run.do('run.deletion')).keeps[0]).toContain('on a new branch')
  await run.do('run.delete')
  expect(repo.git('branch', '--format=%(refname:short)', '--contains', head)).toBe(branch)
})

it("carries a cancelled run's comments into a new run, on the work that had landed", async () => {
  const { repo, ...world } = await setUpApp({ rules: [forTask('b', [])] })
  const plan = { ...planOf('a', 'b:a'), decisions: ['Prices are in cents.'] }
  const run = await world.start(plan, { settings: { requireReview: true } })
  await run.answer({ action: 'edit', constraints: [constraintAmong('Be brief')] })
  await run.answer({ action: 'approve' })
  await run.settled()
  await run.do('run.cancel')
  const { branch, head } = await run.settled()
  await run.comment('a.txt', 'Say more')

  const next = world.handleOn((await run.do('run.requestChanges', { requirements: [] })).runId)
  expect(await next.settled()).toMatchObject({ status: 'done', base: { branch: 'main' } })
  for (const decided of ['Say more', 'Be brief', 'Prices are in cents.'])
    expect(world.calls('follow-up-1')[0]?.prompt).toContain(decided)
  expect(await next.do('diff.comments', { scope: { kind: 'run' } })).toMatchObject([
    { text: 'Say more', taskId: 'follow-up-1' },
  ])
  await expect(run.do('run.requestChanges', { requirements: [] })).rejects.toThrow('Comment on')
  expect(repo.git('rev-parse', branch)).toBe(head)

  // A branch that was tidied away after its squash is not brought back.
  await next.deliver('squash')
  expect(repo.git('ls-files').split('\n')).toEqual(['README.md', 'a.txt', 'follow-up-1.txt'])
  repo.git('branch', '-D', branch, (await next.get()).branch)
  expect((await next.do('run.deletion')).keeps[0]).toContain('which main has')
  await next.do('run.delete')
  expect(repo.git('branch', '--format=%(refname:short)')).toBe('main')
})
