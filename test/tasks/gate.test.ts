import { expect, it } from 'vitest'
import { parseConstraint } from '../../src/shared/plan/constraints.ts'
import { KnownPaths } from '../../src/shared/plan/known-paths.ts'
import { forTask, gate, planOf, setUpApp, statuses, write } from '../support/app.ts'
import { createRepository, writeFiles } from '../support/repository.ts'

it("repairs a failed check in the agent's own session, and gives up when a repair changes nothing", async () => {
  const world = await setUpApp({
    rules: [
      forTask('a', [write('a.txt', 'oops in a\n')], [write('a.txt')]),
      forTask('b', [write('b.txt', 'oops in b\n')], []),
    ],
  })
  const run = await world.start(planOf('a', 'b:a'), {
    checks: ['! grep -sh oops *.txt'],
    settings: { waveRetryLimit: 0 },
  })

  const ended = await run.settled()
  expect(statuses(ended)).toEqual({ a: 'landed', b: 'failed' })
  const [work, repair] = world.calls('a')
  expect(repair).toMatchObject({
    session: work?.session,
    prompt: expect.stringContaining('oops in a'),
  })
  expect(world.calls('b')).toHaveLength(2)
  expect(ended.tasks[1]?.why).toBe(
    '`! grep -sh oops *.txt` failed again, on files that had not changed. 1 repair did not mend it.',
  )

  const { calls, checks } = await world.app.call('task.get', run.at('a'))
  expect(calls.map(({ label }) => label)).toEqual(['Implement', 'Repair 1'])
  expect(await world.app.call('check.output', { checkId: checks[0]?.id ?? '' })).toBe('oops in a\n')
  expect(await world.app.call('call.prompt', { callId: calls[1]?.id ?? '' })).toBe(repair?.prompt)
})

it('commits the files as they are, whatever the agent did with git, and shows what was not declared', async () => {
  const commit = 'git checkout -qb mine && git add -A && git commit -qm "My own commit"'
  const world = await setUpApp({
    rules: [forTask('a', [write('a.txt'), { run: commit }, { run: 'mv README.md "한 글.md"' }])],
  })
  const run = await world.start(planOf('a'), { checks: ['true'] })

  const { branch, tasks } = await run.settled()
  expect(await run.files()).toEqual(['a.txt', '한 글.md'])
  expect(world.repo.git('log', '--format=%s', `main..${branch}`)).toBe('Task a')
  expect(world.repo.git('branch', '--list', 'mine')).toBe('')
  await expect
    .poll(() => world.repo.git('log', '--format=%s', '--glob=refs/downbeat'))
    .toContain('My own commit')
  expect(tasks[0]?.undeclared).toEqual(['README.md', '한 글.md'])
})

it('shows checks that ask git the tree that will land', async () => {
  const world = await setUpApp({
    rules: [forTask('a', [write('README.md'), write('new.txt', 'oops\n')], [write('new.txt')])],
  })
  const run = await world.start(planOf('a'), {
    checks: ['git diff --exit-code', '! git grep oops'],
  })

  expect((await run.settled()).status).toBe('done')
  expect(world.calls('a')[1]?.prompt).toContain('new.txt:oops')
  expect(await run.show('new.txt')).toBe('new.txt')
})

it('sends a write to a path that a constraint or the repository protects to repair', async () => {
  const world = await setUpApp({
    repo: createRepository({
      'db/schema.sql': 'v1\n',
      'src/db/store.js': 'v1\n',
      'downbeat.json': '{"protect":["LICENSE"]}',
    }),
    rules: [
      forTask(
        'a',
        [
          write('a.txt'),
          { run: 'mv db/schema.sql schema.sql' },
          write('LICENSE'),
          write('src/db/store.js'),
        ],
        [{ run: 'mv schema.sql db/ && rm LICENSE && echo v1 > src/db/store.js' }],
      ),
    ],
  })
  const run = await world.start(planOf('a'), { settings: { requireReview: true } })
  const known = new KnownPaths(await run.do('run.files'))
  const texts = ['Do not touch store.js', `Do not touch ${world.repo.root}/db/`]
  const constraints = texts.map((text) => parseConstraint(text, known))
  await run.answer({ action: 'approve', constraints })

  expect((await run.settled()).status).toBe('done')
  const [work, repair] = world.calls('a')
  expect(work?.prompt).toMatch(
    /Do not touch store.js.*refused:\n- `LICENSE`\n- `src\/db\/store.js`\n- `db\/\*\*`/s,
  )
  expect(repair?.prompt).toContain(
    'Protected files were changed: LICENSE, db/schema.sql and src/db/store.js.',
  )
  expect(await run.files()).toEqual(['a.txt', 'db/schema.sql', 'downbeat.json', 'src/db/store.js'])
})

it('holds a question, an empty diff, a denied command and a deleted test for a person, at no cost', async () => {
  const world = await setUpApp({
    repo: createRepository({ 'test/sum.test.js': "it('adds', () => {})\n" }),
    rules: [
      forTask(
        'asks',
        {
          steps: [write('asks.txt', 'half')],
          end: { done: 'I stopped half way. <question>Which **port**?</question>' },
        },
        [write('asks.txt')],
      ),
      forTask('idle', []),
      forTask('denied', [{ denied: 'make codegen' }], [write('denied.txt')]),
      forTask('cheats', [{ delete: 'test/sum.test.js' }]),
    ],
  })
  const run = await world.start(planOf('asks', 'idle', 'denied', 'cheats', 'next:idle'), {
    settings: { repairBudget: 0 },
  })

  const held = await run.settled()
  expect(held).toMatchObject({ status: 'needs-human', head: held.base.commit })
  expect(held.tasks.map(({ hold }) => hold)).toMatchObject([
    { kind: 'question', text: 'Which **port**?' },
    { kind: 'empty' },
    { kind: 'denied', items: ['make codegen'] },
    { kind: 'weakened', items: [expect.stringContaining('test/sum.test.js')] },
    null,
  ])

  const history = await world.app.call('run.history', { runId: held.id })
  expect([held.tasks[0]?.why, held.notices[0]?.detail]).toEqual(['Which port?', 'Which port?'])
  expect(history.map(({ text }) => text)).toContain('Held for you. Which port?')

  await world.restart()
  await expect(world.app.call('task.accept', run.at('asks'))).rejects.toThrow('nothing to accept')
  await world.app.call('task.note', { ...run.at('asks'), text: 'Port 8080.' })
  await world.app.call('task.accept', run.at('idle'))
  await world.app.call('task.allow', { ...run.at('denied'), commands: ['make'] })
  await world.app.call('task.accept', run.at('cheats'))

  const done = await run.settled()
  expect(done.status).toBe('done')
  expect(done.tasks.map(({ attempt }) => attempt)).toEqual([1, 1, 1, 1, 1])
  expect(done.tasks[1]?.label).toBe('no change needed')
  expect(await run.files()).toEqual(['asks.txt', 'denied.txt', 'next.txt'])
  expect(world.calls('asks')[1]).toMatchObject({
    resumed: true,
    prompt: expect.stringContaining('Port 8080.'),
  })
  expect(world.calls('denied').map(({ argv }) => argv.join(' ').includes('Bash(make'))).toEqual([
    false,
    true,
  ])
})

it('keeps what set-up and checks drop out of the commit, unless the agent has made it its own', async () => {
  const world = await setUpApp({
    rules: [forTask('a', [write('a.txt')], [write('expected.snap', 'reviewed\n')])],
  })
  const snapshots =
    'test -e expected.snap || echo draft > expected.snap; grep -q reviewed expected.snap'
  const run = await world.start(planOf('a'), {
    commands: {
      setup: ['echo built > built.out'],
      checks: [`echo $$ > coverage.out; test ! -e a.txt || { ${snapshots}; }`],
    },
  })

  expect((await run.settled()).status).toBe('done')
  expect(await run.files()).toEqual(['README.md', 'a.txt', 'expected.snap'])
  expect(await run.history()).not.toContain('too late to land')
})

it("says so when a task's file changes in the user's checkout while its agent works", async () => {
  const repo = createRepository()
  const world = await setUpApp({
    repo,
    rules: [forTask('a', [{ run: `echo stray > '${repo.root}/a.txt'` }])],
  })
  const run = await world.start(planOf({ id: 'a', writes: ['README.md', 'a.txt'] }))

  expect((await run.settled()).tasks[0]?.hold?.kind).toBe('empty')
  expect(await run.history()).toMatch(
    /^a\.txt changed in your own checkout while the agent worked/m,
  )
})

it('offers to allow a refused command that the agent asks about', async () => {
  const asks = {
    steps: [{ denied: 'make' }],
    end: { done: '<question>\nMay I run it?\n</question>' },
  }
  const world = await setUpApp({ rules: [forTask('a', asks)] })
  const run = await world.start(planOf('a'))

  expect((await run.settled()).tasks).toMatchObject([
    { denials: ['make'], actions: ['allow', 'note', 'takeOver', 'retry', 'skip'] },
  ])
})

it('does not let an edit under the checks stand in for the work that is checked', async () => {
  const checking = gate()
  const world = await setUpApp({
    rules: [forTask('a', [write('a.txt', 'oops\n')], [write('a.txt')])],
  })
  const run = await world.start(planOf('a'), {
    checks: [`test ! -e a.txt || { ${checking.shell}; ! grep oops a.txt; }`],
  })
  await checking.reached()
  writeFiles(await run.worktree('a'), { 'a.txt': 'mended by hand\n' })
  checking.open()

  expect((await run.settled()).status).toBe('done')
  expect(await run.show('a.txt')).toBe('a.txt')
})

it('sends stashed work, a secret and a large file back once, and holds what stays for a person', async () => {
  const world = await setUpApp({
    rules: [
      forTask('a', [write('a.txt'), { run: 'git stash -u' }], [{ run: 'git stash pop' }]),
      forTask('b', [write('b.txt'), write('.env')], []),
      forTask(
        'c',
        [write('c.txt'), { run: 'dd if=/dev/null of=big bs=1048576 seek=51' }],
        [{ delete: 'big' }],
      ),
    ],
  })
  const run = await world.start(planOf('a', 'b', 'c'))

  const held = await run.settled()
  expect(held.tasks.map(({ hold }) => hold)).toMatchObject([
    null,
    { kind: 'hazard', items: ['.env looks like a secret.'] },
    null,
  ])
  expect(world.calls('a')[1]?.prompt).toContain('left in the git stash')
  expect(world.calls('b')[1]?.prompt).toContain('.env looks like a secret.')
  expect(world.calls('c')[1]?.prompt).toContain('big is larger than 50 MB.')
  expect(world.repo.git('cat-file', '--batch-all-objects', '--batch-check')).not.toContain(
    `blob ${51 * 2 ** 20}`,
  )
  expect(await run.files()).toEqual(['README.md', 'a.txt', 'c.txt'])

  await world.app.call('task.accept', run.at('b'))
  expect((await run.settled()).status).toBe('done')
  expect(await run.files()).toContain('.env')
  expect(world.calls('b')).toHaveLength(2)
})
