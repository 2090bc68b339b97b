import type { CodeViewDiffItem, DiffLineAnnotation, FileDiffMetadata } from '@pierre/diffs'
import type { ChangedFile, LineComment, PlacedComment } from '../../shared/views/changes.ts'
import { blankDiff, linesOf, locate, type Line } from './patch.ts'

/** A line of a file. */
export type Place = Line & Pick<LineComment, 'path' | 'at'>

/** What hangs under one line. `astray` ones sit at the top of the file: the patch lacks their line. */
export interface Thread {
  comments: PlacedComment[]
  composing: Place | null
  astray: boolean
  /** The file whose patch is cut after this line. */
  cut: string | null
}

export type Item = CodeViewDiffItem<Thread>

export const SIDES = { old: 'deletions', new: 'additions' } as const

export interface FileState {
  file: ChangedFile
  /** Undefined until the patch has been read. */
  diff: FileDiffMetadata | undefined
  more: boolean
  collapsed: boolean
  comments: PlacedComment[]
  composing: Place | null
}

/** Makes the view's items. It redraws one only when its version changes, so that is tracked here. */
export function itemMaker(): (state: FileState) => Item {
  const made = new Map<string, { item: Item; diff: FileState['diff']; rest: string }>()
  let version = 0
  return (state) => {
    const { file, diff, collapsed, comments, composing } = state
    const rest = `${collapsed}${comments.length > 0 || composing ? JSON.stringify([comments, composing]) : ''}`
    const last = made.get(file.path)
    if (last && last.diff === diff && last.rest === rest) return last.item
    const item: Item = {
      id: file.path,
      type: 'diff',
      version: ++version,
      fileDiff: diff ?? blankDiff(file),
      collapsed: collapsed || !diff?.hunks.length,
      annotations: threadsOf(state),
    }
    made.set(file.path, { item, diff, rest })
    return item
  }
}

function threadsOf({
  file,
  diff,
  more,
  comments,
  composing,
}: FileState): DiffLineAnnotation<Thread>[] {
  if (!diff || (comments.length === 0 && !composing && !more)) return []
  const lines = linesOf(diff)
  const threads = new Map<Line | undefined, Thread>()
  const threadAt = (line: Line | undefined): Thread => {
    const thread = threads.get(line) ?? {
      comments: [],
      composing: null,
      astray: !line,
      cut: null,
    }
    threads.set(line, thread)
    return thread
  }
  for (const comment of comments)
    threadAt(comment.gone ? undefined : locate(lines, comment)).comments.push(comment)
  if (composing) threadAt(locate(lines, composing)).composing = composing
  if (more) threadAt(lines.at(-1)).cut = file.path
  return [...threads].map(([line, metadata]) => ({
    side: SIDES[line?.side ?? (diff.type === 'deleted' ? 'old' : 'new')],
    lineNumber: line?.line ?? 0,
    metadata,
  }))
}
