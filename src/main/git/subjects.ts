import type { Repository } from './repository.ts'
import { fields, git } from './run-git.ts'

/** The latest subjects that people wrote, newest first: no merge, first commit or task's commit. */
export async function recentSubjects(
  repo: Repository,
  commit: string,
  limit: number,
): Promise<string[]> {
  const args = ['log', '-z', '--format=%s', '--no-show-signature', `--max-count=${limit}`]
  const only = ['--min-parents=1', '--max-parents=1', '--invert-grep', '--grep=Downbeat-Task: ']
  const { stdout } = await git(repo.root, [...args, ...only, commit, '--'])
  return fields(stdout)
}
