import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { forTask, gate, planOf, setUpApp, statuses, write } from '../support/app.ts'
import { createRepository, temporaryFolder, writeFiles } from '../support/repository.ts'

const ignoring = (patterns: string, files = {}) =>
  createRepository({ '.gitignore': patterns, ...files })
const once = { repairBudget: 1, waveRetryLimit: 0, failurePolicy: 'continue' } as const

it('lands nothing that needs an ignored file, of its own or of an earlier task, and keeps that file', async () => {
  const world = await setUpApp({
    repo: ignoring('lib/\n'),
    rules: [
      forTask('leaves', [write('leaves.txt'), write('lib/left.js')]),
      forTask('own', [write('own.txt'), write('lib/sum.js')]),
    ],
  })
  const run = await world.start(planOf('leaves', 'uses:leaves', 'own:leaves'), {
    checks: [
      'test ! -e uses.txt || test -e lib/left.js',
      'test ! -e own.txt || test -e lib/sum.js',
    ],
    settings: { ...once, agents: 1 },
  })

  expect(statuses(await run.settled())).toEqual({ leaves: 'landed', uses: 'failed', own: 'failed' })
  expect(world.calls('own')[1]?.prompt).toMatch(/Git ignores these.*\n- `lib\/sum\.js`\n\n/)
  await run.do('run.cancel')
  await run.settled()
  const kept = (task: number, path: string) =>
    world.repo.git('show', `refs/downbeat/${run.runId}/${task}-ignored:${path}`)
  expect([kept(1, 'lib/left.js'), kept(3, 'lib/sum.js')]).toEqual(['lib/left.js', 'lib/sum.js'])
  expect(await run.history()).toContain('Git ignores lib/left.js, so it cannot land.')
})

it('does not let a failed check pass the second time on its own build output', async () => {
  const world = await setUpApp({ repo: ignoring('out\n') })
  const run = await world.start(planOf('a'), {
    commands: {
      setup: ['mkdir out && touch out/installed'],
      checks: ['test ! -e a.txt || test -e out/built || { touch out/built; false; }'],
    },
    settings: { ...once, repairBudget: 0 },
  })

  expect(statuses(await run.settled())).toEqual({ a: 'failed' })
})

it("reuses set-up's output and the caches, and sets up afresh once a check has altered that output", async () => {
  const log = join(temporaryFolder(), 'log')
  const world = await setUpApp({ repo: ignoring('deps\n.cache\ntarget\n') })
  const tagged =
    'mkdir -p target .cache; touch target/CACHEDIR.TAG; printf x | tee -a target/n >> .cache/n'
  const run = await world.start(planOf('a', 'b:a'), {
    commands: {
      caches: ['.cache'],
      setup: [`echo whole > deps; echo set-up $DOWNBEAT_SLOT >> '${log}'`],
      checks: [
        `${tagged}; echo $(cat deps .cache/n target/n) >> '${log}'; test ! -e a.txt || echo altered > deps`,
      ],
    },
  })

  expect((await run.settled()).status).toBe('done')
  expect(readFileSync(log, 'utf8').trim().split('\n')).toEqual([
    'set-up 1',
    'whole xx',
    'set-up 2',
    'whole xxxx',
    'set-up 1',
    'whole xxxxxx',
  ])
})

it('lands the tree as a fixer among the checks left it, but no stamp and no protected file', async () => {
  const world = await setUpApp({
    repo: createRepository({ stamp: '0\n', frozen: 'old\n' }),
    rules: [forTask('a', [write('a.txt', 'untidy\n')])],
  })
  const fixer = 'echo $$ > stamp; test ! -e a.txt || { echo tidy > a.txt; echo new > frozen; }'
  const run = await world.start(planOf('a'), {
    commands: { checks: [fixer, '! grep -s untidy a.txt'], protect: ['frozen'] },
  })

  expect((await run.settled()).status).toBe('done')
  expect(await Promise.all(['a.txt', 'stamp', 'frozen'].map(run.show))).toEqual([
    'tidy',
    '0',
    'old',
  ])
  expect(await run.history()).toContain('The checks rewrote a.txt')
})

it('lands a declared file that git ignores, and never a file that was copied in', async () => {
  const repo = ignoring('lib/\n.env\n')
  repo.write({ '.env': 'mine\n' })
  const world = await setUpApp({
    repo,
    rules: [forTask('a', [write('src/lib/util.js'), write('.gitignore', 'lib/\n')])],
  })
  const writes = ['src/lib/util.js', '.gitignore', '.env']
  const run = await world.start(planOf({ id: 'a', writes }), { commands: { copy: ['.env'] } })

  expect((await run.settled()).status).toBe('done')
  expect(await run.files()).toEqual(['.gitignore', 'src/lib/util.js'])
  expect(repo.git('log', '--all', '--format=%h', '--', '.env')).toBe('')
})

it("does not take what set-up rewrote for a task's work, also once git has pruned", async () => {
  const log = join(temporaryFolder(), 'log')
  const repo = createRepository({ 'Gemfile.lock': 'old\n' })
  const prune = { run: `git -C "${repo.root}" prune --expire=now` }
  const world = await setUpApp({
    repo,
    rules: [forTask('a', [write('a.txt'), prune]), forTask('idle', [])],
  })
  const run = await world.start(planOf('a', 'idle:a'), {
    commands: {
      setup: [`echo new > Gemfile.lock; echo >> '${log}'`],
      checks: ['grep new Gemfile.lock'],
      protect: ['Gemfile.lock'],
    },
  })

  expect((await run.settled()).tasks).toMatchObject([
    { status: 'landed', files: ['a.txt'] },
    { hold: { kind: 'empty' } },
  ])
  expect([await run.show('Gemfile.lock'), world.calls().length]).toEqual(['old', 2])
  // Once for the checks' worktree, and once for the agents'.
  expect(readFileSync(log, 'utf8')).toBe('\n\n')
})

it('takes an ignored file of set-up for work once an agent has changed it', async () => {
  const world = await setUpApp({
    repo: ignoring('gen/\n'),
    rules: [forTask('a', [write('a.txt'), write('gen/declared'), write('gen/other')])],
  })
  const run = await world.start(planOf({ id: 'a', writes: ['a.txt', 'gen/declared'] }), {
    commands: { setup: ['mkdir -p gen && touch gen/declared gen/other gen/untouched'] },
  })

  expect((await run.settled()).status).toBe('done')
  expect(await run.files()).toContain('gen/declared')
  expect(world.repo.git('ls-tree', '--name-only', `refs/downbeat/${run.runId}/1-ignored:gen`)).toBe(
    'declared\nother',
  )
})

it.each([
  ['reused', planOf('a', 'b', 'c:a,b', 'd:a,b')],
  ['deleted', planOf('a', 'b')],
])('saves the ignored files of a worktree that 0.1.0 released before it is %s', async (_, plan) => {
  const working = gate()
  const world = await setUpApp({
    repo: ignoring('lib/\n'),
    rules: [forTask('b', [working.step, write('b.txt')])],
  })
  const run = await world.start(plan)
  await run.untilTask('a', 'landed')
  const released = world
    .worktrees()
    .map((line) => line.split(' ')[0]!)
    .find((path) => existsSync(join(path, 'a.txt')))!
  rmSync(`${released}.json`)
  writeFiles(released, { 'lib/sum.js': 'needed' })
  working.open()

  expect((await run.settled()).status).toBe('done')
  const ref = world.repo.git(
    'for-each-ref',
    '--format=%(refname)',
    `refs/downbeat/${run.runId}/left`,
  )
  expect(world.repo.git('show', `${ref}:lib/sum.js`)).toBe('needed')
})
