import { tmpdir } from 'node:os'
import { InputError } from '../../shared/input-error.ts'
import { gitValue } from './run-git.ts'

/** Git's version. 2.38 is the first that can merge without a worktree. */
export async function requireGit(): Promise<string> {
  const said = await gitValue(tmpdir(), ['version'])
  const [version = said, major = 0, minor = 0] = /(\d+)\.(\d+)(?:\.\d+)?/.exec(said) ?? []
  if (Number(major) * 1000 + Number(minor) >= 2038) return version
  throw new InputError(`Downbeat needs git 2.38 or newer, and this is ${version}. Update git.`)
}
