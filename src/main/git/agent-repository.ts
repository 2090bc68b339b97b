import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { cp, mkdir, rm, symlink, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { copyIndex } from './copy-index.ts'
import { copyGitCryptKeys } from './git-crypt.ts'
import type { Repository } from './repository.ts'
import { gitValue } from './run-git.ts'
import { pointWorktreeAt } from './worktree-git-dir.ts'

// Linked worktrees share their refs and their stash. So an agent's `.git` leads to a repository of
// its own, which borrows the user's objects. Downbeat goes on using the linked worktree's folder.

export interface AgentRepository {
  dir: string
  /** Where, in the user's repository, what is left in it will be saved. */
  refs: string
}

const dirIn = (gitDir: string): string => join(gitDir, 'agent')
/** Written last and deleted first, so it also says that the repository is whole. */
const markerIn = (gitDir: string): string => join(gitDir, 'agent-refs')

/** Null for a plain linked worktree. */
export function findAgentRepository(gitDir: string): AgentRepository | null {
  const [dir, marker] = [dirIn(gitDir), markerIn(gitDir)]
  return existsSync(marker) && existsSync(dir) ? { dir, refs: readFileSync(marker, 'utf8') } : null
}

/**
 * The parts that tell git what to run, for a sandbox to keep read-only. Only what exists can be,
 * so it makes `commondir`, which could otherwise name a folder with other settings.
 */
export function settingsOfAgentRepository({ dir }: AgentRepository): string[] {
  mkdirSync(join(dir, 'hooks'), { recursive: true })
  if (!existsSync(join(dir, 'commondir'))) writeFileSync(join(dir, 'commondir'), '.\n')
  return ['config', 'hooks', 'commondir', 'info'].map((name) => join(dir, name))
}

/** Has the agent's own git overlook these. What Downbeat saves does not go by that. */
export function ignoreInAgentRepository({ dir }: AgentRepository, patterns: string[]): void {
  const file = join(dir, 'info', 'exclude')
  const text = `\n${patterns.join('\n')}\n`
  mkdirSync(dirname(file), { recursive: true })
  if (!existsSync(file) || !readFileSync(file, 'utf8').includes(text)) appendFileSync(file, text)
}

export async function deleteAgentRepository(gitDir: string): Promise<void> {
  await rm(markerIn(gitDir), { force: true })
  await rm(dirIn(gitDir), { recursive: true, force: true, maxRetries: 5 })
}

/** The worktree must have just been checked out at `head`, a commit's full id. */
export async function createAgentRepository(
  repo: Repository,
  { gitDir, path, head, refs }: Record<'gitDir' | 'path' | 'head' | 'refs', string>,
  usersRefs: Record<string, string>,
): Promise<void> {
  const dir = dirIn(gitDir)
  const users = (name: string): string => join(repo.commonDir, name)
  const files = {
    ...usersRefs,
    HEAD: `${head}\n`,
    config: configFor(users('config'), head),
    'objects/info/alternates': `${users('objects')}\n`,
  }
  await mkdir(join(dir, 'refs'), { recursive: true })
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(dir, name)), { recursive: true })
    await writeFile(join(dir, name), text)
  }
  for (const name of ['shallow', 'info/exclude', 'info/attributes']) {
    if (existsSync(users(name))) await cp(users(name), join(dir, name), { dereference: true })
  }
  // A link, because setting `lfs.storage` would override a global choice of the user's.
  if (existsSync(users('lfs'))) await symlink(users('lfs'), join(dir, 'lfs'), 'junction')
  await copyGitCryptKeys(repo, dir)
  await copyIndex(join(gitDir, 'index'), join(dir, 'index'))
  await writeFile(markerIn(gitDir), refs)
  await pointWorktreeAt(path, dir)
}

/** The user's branches, tags and remotes, as the files that git keeps them in. */
export async function refFiles(repo: Repository): Promise<Record<string, string>> {
  const format = '--format=%(objectname) %(refname) %(symref)'
  const args = ['for-each-ref', format, 'refs/heads', 'refs/tags', 'refs/remotes']
  const symbolic: Record<string, string> = {}
  let packed = ''
  for (const line of (await gitValue(repo.root, args)).split('\n')) {
    const [id, ref, target] = line.split(' ')
    if (ref && target) symbolic[ref] = `ref: ${target}\n`
    else if (ref) packed += `${id} ${ref}\n`
  }
  return { ...symbolic, 'packed-refs': packed }
}

/** Git takes a repository's format from this file alone, never from one that it includes. */
function configFor(usersConfig: string, head: string): string {
  const isSha256 = head.length === 64
  return [
    '[include]',
    `path = "${usersConfig.replace(/["\\]/g, '\\$&')}"`,
    '[core]',
    `repositoryFormatVersion = ${isSha256 ? 1 : 0}`,
    'bare = false',
    'logAllRefUpdates = true',
    'sparseCheckout = false',
    'splitIndex = false',
    ...(isSha256 ? ['[extensions]', 'objectFormat = sha256'] : []),
    '',
  ].join('\n')
}
