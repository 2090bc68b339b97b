import { diffTree } from './changed-files.ts'
import type { Range } from './history.ts'
import type { Repository } from './repository.ts'
import { git } from './run-git.ts'

/** The unified diff of a range without the files, in any folder, whose name is in `except`, cut at `maxBytes`. */
export async function rangePatch(
  repo: Repository,
  { from, to }: Range,
  { maxBytes, except }: { maxBytes: number; except: readonly string[] },
): Promise<{ patch: string; truncated: boolean }> {
  const exclusions = [...new Set(except)].map((name) => `:(exclude,glob)**/${name}`)
  const { stdout, truncated } = await git(
    repo.root,
    [...diffTree, '--patch', from, to, '--', ...exclusions],
    { env: { GIT_LITERAL_PATHSPECS: '0' }, maxBytes },
  )
  return { patch: stdout, truncated }
}

/** The whole change as `git apply` takes it. It is bytes, since a file may be in any encoding. */
export async function exactPatch(repo: Repository, { from, to }: Range): Promise<Uint8Array> {
  const { bytes } = await git(repo.root, [...diffTree, '--patch', '--binary', from, to, '--'], {
    config: { 'diff.suppressBlankEmpty': 'false' },
  })
  return bytes
}
