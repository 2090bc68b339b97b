import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { packTree, unpackTree } from '../../src/main/git/pack-tree.ts'
import { repositoryName } from '../../src/main/remote/queues.ts'
import { findRoute } from '../../src/main/remote/route.ts'
import { temporalSchema } from '../../src/shared/settings.ts'
import {
  addRemote,
  createRepository,
  emptyRepository,
  temporaryFolder,
} from '../support/repository.ts'
import { startDownbeat } from '../support/temporal.ts'

const root = join(import.meta.dirname, '../..')

it.each([
  'git@example.com:team/shop.git',
  'example.com:/team/shop',
  'ssh://git@example.com:2222/team/shop.git',
  'https://someone:secret@Example.com/Team/shop.git/',
])('knows %s as the same repository', (url) => {
  expect(repositoryName(url, root)).toBe('example.com/team/shop')
})

it('knows a folder on a drive as the same repository as its .git', () => {
  const nameOf = (path: string) => repositoryName(path, root)
  expect(nameOf(String.raw`C:\work\shop\.git`)).toBe(nameOf(String.raw`C:\work\shop`))
})

it('takes an address, and nothing that could hold a key', () => {
  const given = ['localhost:7233', '[::1]:7233', 'key@host:7233', 'https://host', '', 'a b']
  expect(given.filter((text) => temporalSchema.safeParse(text).success)).toEqual(given.slice(0, 2))
})

it('names the remotes that there are', async () => {
  const repo = createRepository()
  await expect(findRoute(repo, null)).rejects.toThrow('this repository has none')
  const url = addRemote(repo)
  expect(await findRoute(repo, null)).toEqual({ remote: 'origin', repository: url })
  await expect(findRoute(repo, 'ci')).rejects.toThrow('no remote called "ci". It has origin.')
})

it('carries a rewritten tree to another repository, unless it is too large', async () => {
  const there = createRepository()
  const commit = there.git('rev-parse', 'HEAD')
  const here = emptyRepository()
  here.git('fetch', '--quiet', there.root, 'main')
  const tree = there.git('rev-parse', `${there.commit({ 'README.md': '# Tidy\r\n' })}^{tree}`)
  expect(await packTree(there, { tree, commit, maxBytes: 50 })).toBeNull()
  await unpackTree(here, (await packTree(there, { tree, commit, maxBytes: 5000 }))!)
  expect(here.git('show', `${tree}:README.md`)).toBe('# Tidy')
})

it('works without the SDK, and says how to install it', async () => {
  const copy = temporaryFolder()
  for (const path of ['package.json', 'bin', 'dist/main/cli'])
    cpSync(join(root, path), join(copy, path), { recursive: true })
  mkdirSync(join(copy, 'node_modules'))
  const sqlite = 'node_modules/better-sqlite3'
  symlinkSync(join(root, sqlite), join(copy, sqlite), 'junction')
  const env = { PATH: process.env.PATH, DOWNBEAT_HOME: temporaryFolder() }
  const cli = join(copy, 'dist/main/cli')
  const downbeat = (...args: string[]) => startDownbeat(args, env, join(cli, 'main.js'))

  const list = downbeat('list')
  const worker = downbeat('worker', '--temporal', '127.0.0.1:1', '--repo', copy)
  expect([await list.closed, await worker.closed]).toEqual([0, 2])
  expect(worker.text().replace(/\s+/g, ' ')).toMatch(/npm install --prefix .*@temporalio\/worker@/)
  const bundles = readdirSync(cli).filter((name) => name.endsWith('.bundle.js'))
  expect(bundles.map((name) => readFileSync(join(cli, name), 'utf8')).join('')).not.toContain(
    'node_modules/@temporalio',
  )
})
