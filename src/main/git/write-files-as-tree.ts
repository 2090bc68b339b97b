import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { excludesWithByProducts } from './by-products.ts'
import { copyIndex } from './copy-index.ts'
import { fields, git, GitError, gitValue, wordsOf, type GitOptions } from './run-git.ts'
import { withScratchIndex } from './scratch-index.ts'
import { stagedByAgent } from './staged-by-agent.ts'

const attempts = 5

/** Stores a checkout's files, other than ignored ones, as a tree. Its own index is only read. */
export function writeFilesAsTree(gitDir: string, folder: string): Promise<string> {
  return withScratchIndex(async (scratch) => {
    const env = { ...scratch, GIT_DIR: gitDir, GIT_WORK_TREE: folder }
    const excludes = `${scratch.GIT_INDEX_FILE}.excludes`
    await writeFile(excludes, await excludesWithByProducts(gitDir))
    const config = { 'core.sparseCheckout': 'false', 'core.excludesFile': excludes }
    const input = await stagedByAgent(gitDir)
    // An attempt fails if an agent deletes a file at the moment when git reads it.
    for (let attempt = 1; ; attempt++) {
      const copied = await copyIndex(join(gitDir, 'index'), scratch.GIT_INDEX_FILE)
      if (!copied) await git(folder, ['read-tree', 'HEAD'], { env })
      // These entries have no times, so `add` reads their files and stores them for the user.
      if (input) await git(folder, ['update-index', '-z', '--index-info'], { env, input })
      if (attempt > 1) await openNestedRepositories(folder, { env, config })
      const added = await git(folder, ['add', '--all'], { env, config, exitCodes: 'any' })
      const metRepository = attempt === 1 && added.stderr.includes('embedded git repository')
      if (added.exitCode === 0 && !metRepository) return gitValue(folder, ['write-tree'], { env })
      if (attempt === attempts) {
        throw new GitError(`The files in ${folder} could not be saved: ${wordsOf(added)}`)
      }
    }
  })
}

/**
 * Project generators run `git init`, and git would record such a folder as a link to a commit that
 * nobody has. It looks inside once the index has an entry there; `add` then drops that entry.
 */
async function openNestedRepositories(folder: string, options: GitOptions): Promise<void> {
  const { env } = options
  const untracked = await git(folder, ['ls-files', '-z', '--others', '--exclude-standard'], options)
  const nested = fields(untracked.stdout).filter((path) => path.endsWith('/'))
  if (nested.length === 0) return
  const blob = await gitValue(folder, ['hash-object', '-w', '--stdin'], { env, input: '' })
  const input = nested.map((path) => `100644 ${blob}\t${path}.downbeat-placeholder\0`).join('')
  await git(folder, ['update-index', '-z', '--index-info'], { env, input })
  await openNestedRepositories(folder, options)
}
