import { statSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { InputError } from '../../shared/input-error.ts'
import type { Repository } from './repository.ts'
import { git, wordsOf } from './run-git.ts'

/** Finds the repository that a folder is in. It may have no commits yet. */
export async function openRepository(folder: string): Promise<Repository> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`There is no folder at ${folder}. Choose a git repository.`)
  }
  const result = await git(
    folder,
    ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir'],
    { exitCodes: [0, 128] },
  )
  const [root, commonDir] = result.stdout.split('\n')
  if (result.exitCode === 0 && root && commonDir) {
    return { root: await realpath(root), commonDir: await realpath(commonDir) }
  }
  if (result.stderr.includes('not a git repository')) {
    throw new InputError(
      `${folder} is not a git repository. Choose another folder, or run "git init" there and make a first commit.`,
    )
  }
  if (result.stderr.includes('must be run in a work tree')) {
    throw new InputError(`${folder} is a git repository without files. Choose a checkout of it.`)
  }
  throw new InputError(`Git cannot open ${folder}: ${wordsOf(result)}`)
}
