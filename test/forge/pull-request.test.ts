import { expect, it } from 'vitest'
import { failingPart, readFailure } from '../../src/main/forge/job-log.ts'
import { openPullRequest } from '../../src/main/forge/open-pull-request.ts'
import { readPullRequest } from '../../src/main/forge/read-pull-request.ts'
import { specFromIssue } from '../../src/main/planning/github-issue.ts'
import { refusing } from '../support/github/server.ts'
import { githubForTest } from '../support/github/for-test.ts'
import { createRepository, gitIn, isolatedGit, temporaryFolder } from '../support/repository.ts'

async function setUp() {
  const github = await githubForTest()
  const repo = createRepository()
  const origin = github.host(repo)
  gitIn(origin.bare, 'branch', 'work', 'main')
  const env = { PATH: process.env.PATH, HOME: temporaryFolder(), ...isolatedGit, ...github.env }
  const context = { cwd: repo.root, env }
  const pushedTo = repo.git('remote', 'get-url', 'origin')
  const draft = { pushedTo, branch: 'work', base: 'main', title: '--web $(x)', body: '# Tâches\n' }
  return { github, repo, origin, context, draft, open: () => openPullRequest(context, draft) }
}

it('opens a pull request once, with its text as it was given', async () => {
  const { github, open } = await setUp()
  const url = 'http://github.localhost/acme/widget/pull/1'
  expect([await open(), await open()]).toEqual([
    { url, openedOn: 'main' },
    { url, openedOn: null },
  ])
  expect(github.pulls).toMatchObject([
    { title: '--web $(x)', body: '# Tâches\n', baseRefName: 'main' },
  ])
})

it("opens it from an organisation's fork, and passes over another fork's branch of that name", async () => {
  const { github, repo, origin, context, draft, open } = await setUp()
  const upstream = github.host(repo, 'acme/widget-upstream', 'upstream')
  const other = github.host(repo, 'other/widget', 'other')
  gitIn(other.bare, 'branch', 'work', 'main')
  await openPullRequest(context, { ...draft, pushedTo: repo.git('remote', 'get-url', 'other') })
  expect(await open()).toEqual({
    url: expect.stringMatching(/widget-upstream.pull.2$/),
    openedOn: 'main',
  })
  expect(github.pulls[1]).toMatchObject({ base: upstream, head: origin })
})

it('reads every page of checks and threads, and only the last attempt at a job', async () => {
  const { github, repo, context, open } = await setUp()
  const { url } = await open()
  const head = repo.git('rev-parse', 'main')
  for (let n = 0; n < 205; n++) github.jobs.push({ name: `job ${n}`, conclusion: 'SUCCESS', head })
  github.jobs[0]!.conclusion = github.jobs[204]!.conclusion = 'FAILURE'
  github.jobs.push({ name: 'job 0', conclusion: null, head })
  const comments = [{ author: 'writer', canPush: true, body: 'Why?' }]
  for (let n = 0; n < 51; n++)
    github.pulls[0]!.threads.push({ path: `${n}.txt`, isResolved: false, comments })

  github.requests = 0
  const { checks, threads } = await readPullRequest(context, url)
  expect([checks.length, threads.length, github.requests]).toEqual([205, 51, 3])
  expect(checks.filter(({ result }) => result !== 'passed')).toMatchObject([
    { name: 'CI / job 0', result: 'running' },
    { name: 'CI / job 204', result: 'failed' },
  ])
})

it('tells what stands in the way, and for how long', async () => {
  const { github, context, open } = await setUp()
  const { url } = await open()
  const read = (env = {}) =>
    readPullRequest({ ...context, env: { ...context.env, ...env } }, url).catch(
      (error: unknown) => error,
    )

  expect(await read({ PATH: temporaryFolder() })).toMatchObject({ kind: 'missing' })
  expect(await read({ GH_TOKEN: undefined })).toMatchObject({ kind: 'signed-out' })
  expect(await read({ GH_TOKEN: undefined, GH_HOST: undefined })).toMatchObject({
    kind: 'signed-out',
  })
  github.outage = refusing(403, 'You have exceeded a secondary rate limit.', {
    'retry-after': '90',
  })
  expect(await read()).toMatchObject({ kind: 'rate-limit', retryAfterMs: 90_000 })
  github.outage = refusing(403, 'API rate limit exceeded', {
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset': '600',
    date: new Date(0).toUTCString(),
  })
  expect(await read()).toMatchObject({ kind: 'rate-limit', retryAfterMs: 600_000 })
  github.outage = refusing(502, 'Bad Gateway')
  expect(await read()).toMatchObject({ kind: 'unreachable' })
  github.close()
  expect(await read()).toMatchObject({ kind: 'unreachable' })
})

const LOG = [
  '##[group]Run npm ci',
  '##[endgroup]',
  'added 300 packages',
  '##[group]Run npm test',
  'shell: /usr/bin/bash -e {0}',
  '##[endgroup]',
  '\u001b[31mFAIL\u001b[0m sum',
  '##[error]Process completed with exit code 1.',
  'Post job cleanup.',
]
  .map((line) => `2026-01-01T00:00:00.0000000Z ${line}`)
  .join('\r\n')

it('quotes the step of a log that failed, and the end of a long one', async () => {
  const { github, context, open } = await setUp()
  const { url } = await open()
  github.jobs.push({ name: 'test', conclusion: 'FAILURE', head: '', log: `\ufeff${LOG}` })
  expect(await readFailure(context, url, 1)).toBe(
    'Run npm test\nFAIL sum\nError: Process completed with exit code 1.',
  )
  expect(await readFailure(context, url, 2)).toBeNull()
  const lines = failingPart(LOG.replace('sum', 'noise\n'.repeat(9000))).split('\n')
  expect([lines.length, lines[0], lines[1]]).toEqual([152, 'Run npm test', '…'])
})

it('reads an issue by its number, its repository or its address, and says why it cannot', async () => {
  const { origin, context } = await setUp()
  origin.issues.push({ title: 'Batches', body: 'a\r\nb' })
  const url = 'http://github.localhost/acme/widget/issues/1'
  for (const issue of ['#1', 'acme/widget#1', `${url}#top`])
    expect(await specFromIssue(context, issue)).toBe(`# Batches\n\na\nb\n\nSource: ${url}`)

  await expect(specFromIssue(context, '2')).rejects.toThrow('Could not resolve to an issue')
  await expect(specFromIssue(context, '--web')).rejects.toThrow('names no issue')
  const signedOut = { ...context, env: { ...context.env, GH_TOKEN: undefined } }
  await expect(specFromIssue(signedOut, '1')).rejects.toThrow('gh auth login')
})
