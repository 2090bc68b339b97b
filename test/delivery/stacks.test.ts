import { expect, it } from 'vitest'
import { describeOutlook } from '../../src/shared/views/outlook.ts'
import { forTask, planOf, setUpApp, write } from '../support/app.ts'
import { githubForTest } from '../support/github/for-test.ts'
import { gitIn } from '../support/repository.ts'

/** Finished runs, each on the branch of the one before, that all rewrite one line. */
async function stack(ids: string[], variables?: Record<string, string>) {
  const rules = ids.map((id) => forTask(id, [write(`${id}.txt`), write('line.txt', `${id}\n`)]))
  const world = await setUpApp({ rules, variables })
  const runs = []
  let base = 'main'
  for (const id of ids) {
    const plan = { ...planOf({ id, writes: [`${id}.txt`, 'line.txt'] }), title: `Run ${id}` }
    const run = await world.start(plan, { checks: [], base })
    base = (await run.settled()).branch
    const says = async () => {
      const { outlook, base } = await run.get()
      return describeOutlook(outlook!, base.branch)
    }
    runs.push({ ...run, branch: base, says })
  }
  return { ...world, a: runs[0]!, b: runs[1]!, c: runs[2]! }
}

it('follows a chain of three through a squash, a deleted run and a squash by hand', async () => {
  const { repo, a, b, c } = await stack(['a', 'b', 'c'])
  expect(await b.says()).toContain(`into ${a.branch}. That is the branch of “Run a”, which is not`)

  await a.deliver('squash')
  expect(await b.says()).toBe(
    `Merge brings 2 files (+2 −1) into main. That is where ${a.branch} was delivered.`,
  )
  expect((await c.get()).outlook?.target).toBe(b.branch)
  await a.do('run.delete')
  repo.git('branch', '-D', a.branch)
  repo.git('checkout', b.branch, '--', '.')
  repo.git('commit', '-m', 'By hand')
  expect((await b.get()).headline).toBe('Merged')

  await b.do('run.delete')
  repo.git('branch', '-D', b.branch)
  repo.git('gc', '--prune=now')
  expect((await c.deliver('merge'))?.message).toMatch(/^Merged into main as \w{7}\.$/)
  expect([repo.read('line.txt'), repo.read('a.txt')]).toEqual(['c\n', 'a.txt\n'])
})

it('says that a merge into an undelivered run goes no further, and reaches the base with that run', async () => {
  const { repo, a, b, c } = await stack(['a', 'b', 'c'])
  expect((await c.deliver('squash'))?.message).toContain('“Run b”, which is not delivered yet.')
  await b.deliver('merge')
  expect(await c.get()).toMatchObject({
    headline: 'Merged into “Run a”',
    delivery: { message: expect.stringContaining('“Run a”, which is not delivered yet.') },
  })
  await a.deliver('squash')
  expect(await b.get()).toMatchObject({ headline: 'Merged', outlook: { target: 'main' } })
  expect(repo.read('line.txt')).toBe('c\n')
})

it('changes its target, and carries the run under it for as long as the target lacks that', async () => {
  const { repo, a, b } = await stack(['a', 'b'])
  await expect(a.do('run.retarget', { branch: b.branch })).rejects.toThrow('is built on it')
  await expect(b.do('run.retarget', { branch: 'mian' })).rejects.toThrow('has no branch "mian"')
  repo.git('branch', '-D', a.branch)
  expect(await b.says()).toContain('3 files (+3 −0) into main. That includes work of “Run a”')
  const carried = await b.do('diff.files', { scope: { kind: 'run' } })
  expect(carried[0]).toMatchObject({ path: 'a.txt', commits: [] })

  repo.git('branch', 'release')
  await b.do('run.retarget', { branch: 'release' })
  await a.do('run.retarget', { branch: 'release' })
  await a.deliver('squash')
  expect(await b.says()).toBe('Merge brings 2 files (+2 −1) into release.')
  await b.deliver('merge')
  expect(repo.git('show', 'release:line.txt')).toBe('b')
  expect(repo.git('ls-tree', '--name-only', 'main')).toBe('README.md')
})

it('opens a pull request on the nearest open one under it, and never on a base that was not pushed', async () => {
  const github = await githubForTest()
  const { repo, a, b, c } = await stack(['a', 'b', 'c'], github.env)
  github.host(repo)
  expect((await b.deliver('pull-request'))?.message).toBe(
    'Opened a pull request into main. It also carries commits of “Run a”, which main on origin lacks.',
  )
  expect((await c.deliver('pull-request'))?.message).toBe(
    `Opened a pull request into ${b.branch}, on top of that of “Run b”.`,
  )
  repo.git('branch', 'local')
  await a.do('run.retarget', { branch: 'local' })
  expect((await a.deliver('pull-request'))?.message).toContain('has no branch local. Push it')
  expect(github.pulls.map(({ baseRefName }) => baseRefName)).toEqual(['main', b.branch])
})

it('needs no agent for the conflict that a squash of the run under it gives a pull request', async () => {
  const github = await githubForTest()
  const { repo, a, b, calls } = await stack(['a', 'b'], github.env)
  const { bare } = github.host(repo)
  await b.deliver('pull-request')
  const tree = `${a.branch}^{tree}`
  const squash = repo.git('commit-tree', tree, '-p', 'main', '-m', 'Squashed on GitHub')
  repo.git('push', bare, `${squash}:main`)

  await b.do('run.follow', { once: true })
  const { tasks, pullRequest } = await b.settled()
  expect([tasks.at(-1)?.title, tasks.at(-1)?.status]).toEqual(['Update from main', 'landed'])
  expect([calls().length, pullRequest?.conflicts]).toEqual([2, false])
  expect(gitIn(bare, 'show', `${b.branch}:line.txt`)).toBe('b')
})
