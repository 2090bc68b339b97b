import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isInside } from './is-inside.ts'
import { fields, git, wordsOf } from './run-git.ts'
import type { GitResult } from './start-git.ts'

interface Submodule {
  name: string
  path: string
}

/** The submodules that a checkout declares. It costs no process where there are none. */
export async function listSubmodules(checkout: string): Promise<Submodule[]> {
  if (!existsSync(join(checkout, '.gitmodules'))) return []
  const { stdout } = await git(
    checkout,
    ['config', '-z', '--file=.gitmodules', '--get-regexp', String.raw`^submodule\..*\.path$`],
    { exitCodes: 'any' },
  )
  return fields(stdout)
    .map((entry) => entry.split('\n'))
    .map(([key = '', path = '']) => ({
      name: key.slice('submodule.'.length, -'.path'.length),
      path,
    }))
    .filter(({ path }) => isInside(checkout, join(checkout, path)))
}

/** The paths of those that are checked out. */
export const submodulesInUse = async (checkout: string): Promise<string[]> =>
  (await listSubmodules(checkout))
    .map(({ path }) => path)
    .filter((path) => existsSync(join(checkout, path, '.git')))

/** Checks out and cleans a worktree's submodules, to any depth. Returns what went wrong. */
export async function checkOutSubmodules(worktree: string, userGitDir: string): Promise<string[]> {
  const warnings: string[] = []
  for (const submodule of await listSubmodules(worktree)) {
    const folder = join(worktree, submodule.path)
    const usersClone = join(userGitDir, 'modules', submodule.name)
    const result = await checkOut(worktree, submodule, usersClone)
    if (result.exitCode !== 0) {
      warnings.push(`The submodule ${submodule.path} could not be checked out: ${wordsOf(result)}`)
    } else if (existsSync(join(folder, '.git'))) {
      await git(folder, ['clean', '--quiet', '-ffd'])
      warnings.push(...(await checkOutSubmodules(folder, usersClone)))
    }
  }
  return warnings
}

async function checkOut(
  worktree: string,
  { name, path }: Submodule,
  usersClone: string,
): Promise<GitResult> {
  const update = ['submodule', 'update', '--checkout', '--force']
  const options = {
    exitCodes: 'any',
    timeoutMs: 600_000,
    ownsLock: (file: string) => /\/worktrees\/[^/]+\/modules\//.test(file),
  } as const
  // The user's clone needs no network, and has the commits that they have not pushed.
  if (existsSync(usersClone)) {
    const config = {
      [`submodule.${name}.url`]: usersClone,
      [`submodule.${name}.active`]: 'true',
      'protocol.file.allow': 'always',
    }
    const local = await git(worktree, [...update, '--', path], { ...options, config })
    if (local.exitCode === 0) return local
    await git(worktree, ['submodule', 'sync', '--', path], options)
  }
  return git(worktree, [...update, '--init', '--', path], options)
}
