import type { Repository } from './repository.ts'
import { git } from './run-git.ts'

/** The text of files in a commit or tree, read by one process. Missing files are left out. */
export async function readFilesAt(
  repo: Repository,
  treeish: string,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const files = new Map<string, string>()
  if (paths.length === 0) return files
  const { bytes } = await git(repo.root, ['cat-file', '--batch', '-z'], {
    input: paths.map((path) => `${treeish}:${path}\0`).join(''),
  })
  let at = 0
  for (const path of paths) {
    // The answer for a missing file repeats its name, which may hold a line break.
    const missing = Buffer.from(`${treeish}:${path} missing\n`)
    if (bytes.subarray(at, at + missing.length).equals(missing)) {
      at += missing.length
      continue
    }
    const start = bytes.indexOf('\n', at) + 1
    const [, type, size] = bytes.toString('utf8', at, start - 1).split(' ')
    const end = start + Number(size)
    if (type === 'blob') files.set(path, bytes.toString('utf8', start, end))
    at = size === undefined ? start : end + 1
  }
  return files
}

export async function readFileAt(
  repo: Repository,
  treeish: string,
  path: string,
): Promise<string | null> {
  return (await readFilesAt(repo, treeish, [path])).get(path) ?? null
}
