import type { ChangedFile } from '../../shared/views/changes.ts'

export type TreeRow =
  | { type: 'folder'; path: string; name: string; depth: number }
  | { type: 'file'; path: string; name: string; depth: number; file: ChangedFile }

interface Folder {
  folders: Map<string, Folder>
  files: Map<string, ChangedFile>
}

const { compare } = new Intl.Collator('en', { numeric: true })

/**
 * The files as the rows of a tree, folders first. A folder's path ends with `/`, and a chain of
 * folders that hold nothing else takes one row.
 */
export function toTree(files: readonly ChangedFile[]): TreeRow[] {
  const root: Folder = { folders: new Map(), files: new Map() }
  for (const file of files) {
    const names = file.path.split('/')
    let folder = root
    for (const name of names.slice(0, -1)) {
      const child = folder.folders.get(name) ?? { folders: new Map(), files: new Map() }
      folder.folders.set(name, child)
      folder = child
    }
    folder.files.set(names.at(-1) ?? '', file)
  }
  return [...rowsOf(root, '', 0)]
}

function* rowsOf(parent: Folder, prefix: string, depth: number): Generator<TreeRow> {
  for (const entry of byName(parent.folders)) {
    const [name, folder] = joinChain(entry)
    const path = `${prefix}${name}/`
    yield { type: 'folder', path, name, depth }
    yield* rowsOf(folder, path, depth + 1)
  }
  for (const [name, file] of byName(parent.files)) {
    yield { type: 'file', path: file.path, name, depth, file }
  }
}

function joinChain([name, folder]: [string, Folder]): [string, Folder] {
  const [only] = folder.folders
  if (!only || folder.folders.size > 1 || folder.files.size > 0) return [name, folder]
  return joinChain([`${name}/${only[0]}`, only[1]])
}

function byName<Value>(entries: Map<string, Value>): [string, Value][] {
  return [...entries].sort(([a], [b]) => compare(a, b))
}

/** The rows that are not inside a closed folder. */
export function visibleRows(rows: readonly TreeRow[], closed: ReadonlySet<string>): TreeRow[] {
  let hidden: string | null = null
  return rows.filter((row) => {
    if (hidden !== null && row.path.startsWith(hidden)) return false
    hidden = closed.has(row.path) ? row.path : null
    return true
  })
}

/** The files in the order of their tree, which the diff follows too. */
export function inTreeOrder(files: readonly ChangedFile[]): ChangedFile[] {
  return toTree(files).flatMap((row) => (row.type === 'file' ? [row.file] : []))
}
