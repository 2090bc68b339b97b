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
  // Where the endings are what changed, the two sides would otherwise look the same.
  const marked = file.notes.some((note) => note.includes('CRLF')) ? /\r/g : /\r(?!\n)/g
  const text = asOnePatch(visible(patch).replace(marked, '␍'))
  const cacheKey = `${file.from}:${file.to}:${file.path}:${patch.length}`
  const parsed = processFile(text, { isGitDiff: true, cacheKey })
  // The name chooses the language, and git quotes an unusual one in the patch's own header.
  return parsed ? { ...parsed, name: file.path } : blankDiff(file)
}

/** Git writes a file that becomes a link, or the reverse, as a removal and then an addition. */
function asOnePatch(patch: string): string {
  const parts = patch.split(/(?<=\n)(?=diff --git )/)
  if (parts.length !== 2) return patch
  const bodies = parts.map((part) => /\n@@ [^\n]*\n(.*)/s.exec(part)?.[1] ?? '')
  const [removed, added] = bodies.map((body) => {
    const { length } = body.split('\n').filter((line) => /^[-+]/.test(line))
    return `${Math.min(length, 1)},${length}`
  })
  return `diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -${removed} +${added} @@\n${bodies.join('')}`
}

export type Line = Pick<LineComment, 'side' | 'line' | 'quote'>

/** The lines of a patch in the order of the unified view. An unchanged one counts as new. */
export function linesOf(diff: FileDiffMetadata): Line[] {
  const lines: Line[] = []
  const add = (side: Line['side'], first: number, texts: string[]): void => {
    for (const [index, text] of texts.entries())
      lines.push({ side, line: first + index, quote: text.trimEnd().replace(/\s*␍$/, '') })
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

/** The line with this number, if it still has this text. No other line with the text stands in. */
export function locate(lines: readonly Line[], { side, line, quote }: Line): Line | undefined {
  return lines.find((each) => each.side === side && each.line === line && each.quote === quote)
}
