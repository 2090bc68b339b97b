import { processFile, type FileDiffMetadata } from '@pierre/diffs'
import type { ChangedFile, LineComment } from '../../shared/views/changes.ts'
import { visible } from '../../shared/visible.ts'

/** Identifies a file's change for as long as its content stays the same. */
export function patchKey(file: ChangedFile): string {
  return `${file.fingerprint}:${file.path}`
}

/** Stands for a file whose patch is not read, or has no lines. */
export function blankDiff(file: ChangedFile): FileDiffMetadata {
  return {
    name: file.path,
    type: 'change',
    isPartial: true,
    hunks: [],
    splitLineCount: 0,
    unifiedLineCount: 0,
    additionLines: [],
    deletionLines: [],
    additionCharacterCount: 0,
    deletionCharacterCount: 0,
  }
}

export function parsePatch(file: ChangedFile, patch: string): FileDiffMetadata {
  const text = visible(patch).replace(/\r(?!\n)/g, '␍')
  const cacheKey = `${file.from}:${file.to}:${file.path}`
  const parsed = processFile(text, { isGitDiff: true, cacheKey })
  // The name chooses the language, and git quotes an unusual one in the patch's own header.
  return parsed ? { ...parsed, name: file.path } : blankDiff(file)
}

export type Line = Pick<LineComment, 'side' | 'line' | 'quote'>

/** The lines of a patch in the order of the unified view. An unchanged one counts as new. */
export function linesOf(diff: FileDiffMetadata): Line[] {
  const lines: Line[] = []
  const add = (side: Line['side'], first: number, texts: string[]): void => {
    texts.forEach((text, index) => lines.push({ side, line: first + index, quote: text.trimEnd() }))
  }
  for (const hunk of diff.hunks) {
    const oldShift = hunk.deletionStart - hunk.deletionLineIndex
    const newShift = hunk.additionStart - hunk.additionLineIndex
    for (const block of hunk.hunkContent) {
      const { deletionLineIndex: oldAt, additionLineIndex: newAt } = block
      const [gone, kept] =
        block.type === 'change' ? [block.deletions, block.additions] : [0, block.lines]
      add('old', oldAt + oldShift, diff.deletionLines.slice(oldAt, oldAt + gone))
      add('new', newAt + newShift, diff.additionLines.slice(newAt, newAt + kept))
    }
  }
  return lines
}

/** The line that the library reports, which may be the old side of an unchanged one. */
export function lineAt(diff: FileDiffMetadata, side: Line['side'], line: number): Line | undefined {
  const lines = linesOf(diff)
  const direct = lines.find((each) => each.side === side && each.line === line)
  if (direct || side === 'new') return direct
  for (const hunk of diff.hunks) {
    const oldAt = line - hunk.deletionStart + hunk.deletionLineIndex
    for (const block of hunk.hunkContent) {
      const offset = oldAt - block.deletionLineIndex
      if (block.type !== 'context' || offset < 0 || offset >= block.lines) continue
      const newAt = block.additionLineIndex + offset
      return lineAt(diff, 'new', newAt + hunk.additionStart - hunk.additionLineIndex)
    }
  }
  return undefined
}

/** Where a comment's line is now: the nearest one with the same text. */
export function locate(lines: readonly Line[], { side, line, quote }: Line): Line | undefined {
  return lines
    .filter((each) => each.side === side && each.quote === quote)
    .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0]
}
