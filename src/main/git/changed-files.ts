import { generatedFiles } from './generated-files.ts'
import type { Range } from './history.ts'
import type { Repository } from './repository.ts'
import { git } from './run-git.ts'

export interface Change {
  path: string
  /** Set for a rename. */
  oldPath: string | null
  status: 'added' | 'modified' | 'deleted' | 'renamed'
  /** The ids of its old and new content, so it changes exactly when the diff does. */
  fingerprint: string
}

export interface ChangedFile extends Change {
  added: number
  removed: number
  binary: boolean
  generated: boolean
}

/** Flags that make a diff the same under any configuration. */
export const diffTree = ['diff-tree', '-r', '-M', '-l2000', '--no-ext-diff', '--no-textconv']

const statuses: Record<string, Change['status']> = { A: 'added', D: 'deleted', R: 'renamed' }

/** What differs between two commits or trees. The cheaper of the two lists: it counts no lines. */
export async function listChanges(repo: Repository, { from, to }: Range): Promise<Change[]> {
  const { stdout } = await git(repo.root, [...diffTree, '-z', '--raw', from, to, '--'])
  return parse(stdout).changes
}

/** The same, with what a reader of the diff wants to know before opening a file. */
export async function changedFiles(repo: Repository, { from, to }: Range): Promise<ChangedFile[]> {
  const { stdout } = await git(repo.root, [...diffTree, '-z', '--raw', '--numstat', from, to, '--'])
  const { changes, counts } = parse(stdout)
  const generated = await generatedFiles(
    repo,
    to,
    changes.map(({ path }) => path),
  )
  return changes.map((change) => {
    const [added = '0', removed = '0'] = counts.get(change.path) ?? []
    return {
      ...change,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
      binary: added === '-',
      generated: generated.has(change.path),
    }
  })
}

function parse(stdout: string): { changes: Change[]; counts: Map<string, string[]> } {
  const changes: Change[] = []
  const counts = new Map<string, string[]>()
  const output = stdout.split('\0').slice(0, -1).values()
  const next = (): string => output.next().value ?? ''
  for (const field of output) {
    if (field.startsWith(':')) {
      const [, , before, after, letter = ''] = field.split(' ')
      const status = statuses[letter.charAt(0)] ?? 'modified'
      const oldPath = status === 'renamed' ? next() : null
      changes.push({ path: next(), oldPath, status, fingerprint: `${before}..${after}` })
    } else {
      const [added = '', removed = '', ...name] = field.split('\t')
      // A rename has no name here, and its old and new paths follow.
      const path = name.join('\t')
      if (path === '') next()
      counts.set(path || next(), [added, removed])
    }
  }
  return { changes, counts }
}
