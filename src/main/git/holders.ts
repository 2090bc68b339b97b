import type { Repository } from './repository.ts'
import { gitValue } from './run-git.ts'

/** The branches, tags and remote branches whose history has the commit. */
export async function holdersOf(repo: Repository, commit: string): Promise<string[]> {
  const args = ['for-each-ref', '--format=%(refname:lstrip=2)', `--contains=${commit}`]
  const output = await gitValue(repo.root, [...args, 'refs/heads', 'refs/tags', 'refs/remotes'])
  return output === '' ? [] : output.split('\n')
}
