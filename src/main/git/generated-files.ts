import type { Repository } from './repository.ts'
import { git } from './run-git.ts'
import { withScratchIndex } from './scratch-index.ts'

const generatedName =
  /(\.lockb?|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)|\.min\.(js|css)|\.(js|css)\.map|\.snap|\.pb\.go|_pb2\.pyi?|\.generated\.\w+)$/

/** Those of the paths that a tool wrote: by the tree's `linguist-generated`, or else by name. */
export async function generatedFiles(
  repo: Repository,
  treeish: string,
  paths: readonly string[],
): Promise<Set<string>> {
  if (paths.length === 0) return new Set()
  // `check-attr` cannot read attributes straight from a tree before git 2.40.
  const { stdout } = await withScratchIndex(async (env) => {
    await git(repo.root, ['read-tree', treeish], { env })
    const args = ['check-attr', '--cached', '-z', '--stdin', 'linguist-generated']
    return git(repo.root, args, { env, input: paths.map((path) => `${path}\0`).join('') })
  })
  const answers = stdout.split('\0')
  return new Set(
    paths.filter((path, index) => {
      const value = answers[index * 3 + 2]
      return value === 'unspecified'
        ? generatedName.test(path)
        : value === 'set' || value === 'true'
    }),
  )
}
