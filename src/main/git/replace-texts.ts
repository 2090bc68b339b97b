import type { Repository } from './repository.ts'
import { git, gitValue } from './run-git.ts'
import { withScratchIndex } from './scratch-index.ts'

/** A tree in which these paths are plain files with these texts. */
export async function replaceTexts(
  repo: Repository,
  tree: string,
  texts: ReadonlyMap<string, string>,
): Promise<string> {
  if (texts.size === 0) return tree
  return withScratchIndex(async (env) => {
    await git(repo.root, ['read-tree', tree], { env })
    for (const [path, input] of texts) {
      const id = await gitValue(repo.root, ['hash-object', '-w', '--stdin'], { input })
      await git(repo.root, ['update-index', '--add', '--cacheinfo', '100644', id, path], { env })
    }
    return gitValue(repo.root, ['write-tree'], { env })
  })
}
