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
  /** Git's mode before and after, which is 000000 where there is no file. */
  modes: string[]
}

/** Flags that make a diff the same under any configuration. */
export const diffTree = ['diff-tree', '-r', '-M', '-l2000', '--no-ext-diff', '--no-textconv']

const statuses: Record<string, Change['status']> = { A: 'added', D: 'deleted', R: 'renamed' }

/** Each step of a gate asks for the same list, and between two ids it cannot change. */
const recent = new Map<string, Change[]>()
const RECENT = 64
const isId = (name: string): boolean => /^[0-9a-f]{40,64}$/.test(name)

/** What differs between two commits or trees. The cheaper of the two lists: it counts no lines. */
export async function listChanges(repo: Repository, { from, to }: Range): Promise<Change[]> {
  const key = [repo.root, from, to].join('\0')
  const known = recent.get(key)
  if (known) return [...known]
  const { stdout } = await git(repo.root, [...diffTree, '-z', '--raw', from, to, '--'])
  const { changes } = parse(stdout)
  if (recent.size >= RECENT) recent.clear()
  if (isId(from) && isId(to)) recent.set(key, [...changes])
  return changes
}

/** The same, with what a reader of the diff wants to know before opening a file. */
export async function changedFiles(repo: Repository, { from, to }: Range): Promise<ChangedFile[]> {
  const { stdout } = await git(repo.root, [...diffTree, '-z', '--raw', '--numstat', from, to, '--'])
  const { changes, counts, modes } = parse(stdout)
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
      modes: modes.get(change.path) ?? [],
    }
  })
}

/** By path, how many lines were added other than for a change of their ending. */
export async function linesBeyondEndings(
  repo: Repository,
  { from, to }: Range,
): Promise<Map<string, number>> {
  const flags = ['-z', '--numstat', '--ignore-cr-at-eol']
  const { stdout } = await git(repo.root, [...diffTree, ...flags, from, to, '--'])
  return new Map([...parse(stdout).counts].map(([path, [added]]) => [path, Number(added)]))
}

type ByPath = Map<string, string[]>

function parse(stdout: string): { changes: Change[]; counts: ByPath; modes: ByPath } {
  const modes: ByPath = new Map()
  const changes: Change[] = []
  const counts = new Map<string, string[]>()
  const output = stdout.split('\0').slice(0, -1).values()
  const next = (): string => output.next().value ?? ''
  for (const field of output) {
    if (field.startsWith(':')) {
      const [oldMode = '', mode = '', before, after, letter = ''] = field.slice(1).split(' ')
      const status = statuses[letter.charAt(0)] ?? 'modified'
      const oldPath = status === 'renamed' ? next() : null
      const path = next()
      modes.set(path, [oldMode, mode])
      changes.push({ path, oldPath, status, fingerprint: `${before}..${after}` })
    } else {
      const [added = '', removed = '', ...name] = field.split('\t')
      // A rename has no name here, and its old and new paths follow.
      const path = name.join('\t')
      if (path === '') next()
      counts.set(path || next(), [added, removed])
    }
  }
  return { changes, counts, modes }
}
