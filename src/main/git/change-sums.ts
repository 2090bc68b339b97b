import { hash } from 'node:crypto'
import type { Range } from './history.ts'
import type { Repository } from './repository.ts'
import { git } from './run-git.ts'

/**
 * A number for each change: the hashes of the lines that it adds, less those of the lines that it
 * removes. Like a patch id it ignores where in a file they are. Unlike one it adds up: a squash has
 * the sum of its commits, and a revert the negative. A change that only reorders lines has 0.
 */
export async function changeSums(repo: Repository, ranges: readonly Range[]): Promise<bigint[]> {
  if (ranges.length === 0) return []
  const exact = ['--no-renames', '--no-ext-diff', '--no-textconv', '--full-index', '--unified=0']
  const { bytes } = await git(repo.root, ['diff-tree', '--stdin', '--always', '-r', ...exact], {
    input: ranges.map(({ from, to }) => `${to} ${from}\n`).join(''),
  })
  const patches = `\n${bytes.toString('latin1')}`.split(/\n[0-9a-f]{40,64}(?=\n)/)
  return patches.slice(1).map((patch) =>
    patch
      .split('\ndiff --git ')
      .slice(1)
      .reduce((sum, file) => sum + sumOfFile(file), 0n),
  )
}

function sumOfFile(patch: string): bigint {
  const [header = '', ...hunks] = patch.split(/\n@@ [^\n]*/)
  const [name] = header.split('\n')
  const worth = (text: string | undefined): bigint =>
    text === undefined ? 0n : BigInt(`0x${hash('sha1', `${name}\0${text}`).slice(0, 16)}`)
  const inHeader = (pattern: RegExp): bigint => worth(pattern.exec(header)?.[1])

  let sum = inHeader(/\nnew (?:file )?(mode \d+)/) - inHeader(/\n(?:old|deleted file) (mode \d+)/)
  if (header.includes('\nBinary files '))
    sum += inHeader(/\nindex \w+\.\.(?!0+\b)(\w+)/) - inHeader(/\nindex (?!0+\b)(\w+)/)
  for (const line of hunks.join('').split('\n')) {
    if (line.startsWith('+')) sum += worth(line.slice(1))
    if (line.startsWith('-')) sum -= worth(line.slice(1))
  }
  return sum
}
