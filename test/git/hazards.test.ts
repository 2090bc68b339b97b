import { symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { snapshotTree } from '../../src/main/git/snapshot.ts'
import { findHazards } from '../../src/main/tasks/gate/hazards.ts'
import { looksSecret } from '../../src/main/tasks/gate/secrets.ts'
import { commitOnBranch, createRepository, writeFiles } from '../support/repository.ts'
import { checkedOut, filtered, forAgent } from './support.ts'

const conflict = `${'<'.repeat(7)} ours\r\na\r\n=======\r\nb\r\n${'>'.repeat(7)} theirs\r\n`

async function hazards(repo, { path, base }, ...merged: string[]) {
  const subject = { worktree: path, tree: await snapshotTree(repo, path) }
  const found = await findHazards(repo, { ...subject, parents: [base, ...merged] })
  return found.map(({ text }) => text)
}

it('names new markers, secrets, large files and links that lead out, and nothing else', async () => {
  const repo = createRepository({ 'manual.md': conflict, '.env.test': 'A=1', 'a.txt': '' })
  const merged = commitOnBranch(repo, 'users', { '.env.users': 'B=1' })
  const worktree = await forAgent(repo)
  writeFiles(worktree.path, {
    'a.txt': conflict,
    'manual.md': `${conflict}More.\n`,
    '.env.test': 'A=2',
    '.env.users': 'B=1',
    'app/.env': 'C=1',
    big: '',
  })
  truncateSync(join(worktree.path, 'big'), 50 * 2 ** 20 + 1)
  const links = { 'app/top': '..', 'app/in': '../a.txt', out: '../x', via: 'app/top/..' }
  for (const [link, to] of Object.entries(links)) symlinkSync(to, join(worktree.path, link))
  expect(await hazards(repo, worktree, merged)).toEqual([
    'app/.env looks like a secret.',
    'big is larger than 50 MB.',
    'out is a link that leads out of the repository.',
    'via is a link that leads out of the repository.',
    'a.txt holds conflict markers.',
  ])
})

it.for([
  ['rebase', forAgent],
  ['cherry-pick', forAgent],
  ['rebase', checkedOut],
] as const)('names a %s that is half done (%#)', async ([command, make]) => {
  const repo = createRepository({ 'a.txt': '1' })
  commitOnBranch(repo, 'other', { 'a.txt': '2' })
  repo.commit({ 'a.txt': '3' })
  const worktree = await make(repo)
  expect(() => repo.git('-C', worktree.path, command, 'other')).toThrow('could not apply')
  writeFiles(worktree.path, { 'a.txt': 'resolved' })
  expect(await hazards(repo, worktree)).toEqual([`A git ${command} is half done.`])
})

it('lets a secret be that git-crypt encrypts', async (context) => {
  const repo = filtered('crypt', context)
  const worktree = await forAgent(repo)
  writeFiles(worktree.path, { 'vault/.env': 'A=1', '.env': 'A=1' })
  expect(await hazards(repo, worktree)).toEqual(['.env looks like a secret.'])
})

it.each([
  ['deploy/id_ed25519', '', true],
  ['.env.production', '', true],
  ['a.json', `"-----BEGIN PRIVATE KEY-----\\n${'A'.repeat(64)}`, true],
  ['a.pem', `-----BEGIN RSA PRIVATE KEY-----\r\n${'A'.repeat(64)}`, true],
  ['a.js', `token = 'ghp_${'a'.repeat(36)}'`, true],
  ['.env.example', 'TOKEN=', false],
  ['id_ed25519.pub', '', false],
  ['a.js', "startsWith('-----BEGIN PRIVATE KEY-----')", false],
  ['a.md', `AKIA${'A'.repeat(9)}EXAMPLE`, false],
])('takes %s with %j for a secret: %s', (path, text, expected) => {
  expect(looksSecret(path, text)).toBe(expected)
})
