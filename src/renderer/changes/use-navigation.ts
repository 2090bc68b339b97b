import type { CodeViewHandle } from '@pierre/diffs/react'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { KeyboardEvent, RefObject } from 'react'
import type { ChangedFile } from '../../shared/views/changes.ts'
import { runAction } from '../actions/use-action.ts'
import { SIDES, type Place, type Thread } from './items.ts'
import { linesOf } from './patch.ts'
import type { Diff } from './use-diff.ts'

/** A file, or a line in it. A line that is `gone` opens its file. */
export type Target = { path: string; gone?: boolean } & Partial<Pick<Place, 'side' | 'line'>>

export type View = CodeViewHandle<Thread, undefined>

export interface Whereabouts {
  /** Each new object is scrolled to. */
  target: Target | null
  onTarget: (target: Target) => void
  /** The file that the person has scrolled or stepped to. */
  onFile?: (path: string) => void
}

interface Navigation {
  /** The line that the keyboard is on. */
  cursor: Place | null
  onKeyDown: (event: KeyboardEvent) => void
  onScroll: (top: number) => void
  /** The person has taken the scroll position into their own hands. */
  release: () => void
}

/** Moves through the diff by line and by file, from the keyboard or to a given target. */
export function useNavigation(
  view: RefObject<View | null>,
  diff: Diff,
  { target, onTarget, onFile }: Whereabouts,
): Navigation {
  const [cursor, setCursor] = useState<Place | null>(null)
  const topPath = useRef<string>(null)
  /** The target is held in place while patches arrive around it. */
  const goal = useRef<Target>(null)
  /** The fingerprint that the target's file had when it was first reached. */
  const aimedAt = useRef<string>(null)

  function linesIn(path: string): Place[] {
    const item = diff.items.find(({ id }) => id === path)
    return item && !item.collapsed ? linesOf(item.fileDiff).map((line) => ({ ...line, path })) : []
  }

  function restOn(place: Place, align: 'center' | 'nearest'): void {
    const { path: id, line: lineNumber, side } = place
    setCursor(place)
    view.current?.scrollTo({ type: 'line', id, lineNumber, side: SIDES[side], align })
  }

  /** Reads more of a file in which a line was not found, for as long as there is more. */
  function lookFurther(file: ChangedFile, side: Place['side']): void {
    const patch = diff.patchOf(file)
    if (patch?.state !== 'read') return
    if (patch.more) diff.loadMore(file)
    else if (side === 'new' && !patch.extent.wholeFile) diff.loadWholeFile(file)
  }

  const reach = useEffectEvent(({ path, side = 'new', line, gone }: Target) => {
    const file = diff.fileAt(path)
    if (!file) return
    aimedAt.current ??= file.fingerprint
    // Once the file has changed, the number is another line's.
    if (aimedAt.current !== file.fingerprint) return release()
    if (line !== undefined && !diff.isOpen(file)) diff.setOpen(file, true)
    else if (line !== undefined && !gone) {
      const found = linesIn(path).find((each) => each.side === side && each.line === line)
      if (found) return restOn(found, 'center')
      lookFurther(file, side)
    }
    setCursor(null)
    view.current?.scrollTo({ type: 'item', id: path, align: 'start' })
  })
  useEffect(() => {
    goal.current = target
    aimedAt.current = null
  }, [target])
  useEffect(() => {
    if (goal.current) reach(goal.current)
  }, [target, diff.items])

  function release(): void {
    goal.current = null
    setCursor(null)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const here = cursor?.path ?? goal.current?.path ?? topPath.current
    const at = Math.max(
      0,
      diff.items.findIndex(({ id }) => id === here),
    )
    const file = diff.fileAt(diff.items[at]?.id ?? '')
    if (!file || event.ctrlKey || event.metaKey || event.altKey) return

    const toFile = (by: number): void => onTarget({ path: diff.items[at + by]?.id ?? file.path })
    const toLine = (by: number): void => {
      const lines = linesIn(file.path)
      const from = lines.findIndex(
        ({ side, line }) => side === cursor?.side && line === cursor.line,
      )
      const next = lines[from + by]
      const patch = diff.patchOf(file)
      const isCut = lines.length > 0 && patch?.state === 'read' && patch.more
      if (!next && by > 0 && isCut) return diff.loadMore(file)
      if (!next) return diff.items[at + by] && toFile(by)
      goal.current = null
      restOn(next, 'nearest')
      onFile?.(next.path)
    }
    const keys: Partial<Record<string, () => void>> = {
      j: () => toLine(1),
      k: () => toLine(-1),
      n: () => toFile(1),
      p: () => toFile(-1),
      '/': () => runAction('changes.search'),
      c: () => diff.compose(cursor ?? linesIn(file.path)[0]),
      o() {
        diff.setOpen(file, !diff.isOpen(file))
        toFile(0)
      },
      v() {
        diff.setViewed(file, !diff.isViewed(file))
        toFile(diff.isViewed(file) ? 0 : 1)
      },
    }
    const handler = keys[event.key]
    if (handler) event.preventDefault()
    else if (/^(Arrow|Page|Home|End| )/.test(event.key)) release()
    handler?.()
  }

  function onScroll(top: number): void {
    const viewer = view.current?.getInstance()
    const first = viewer
      ?.getRenderedItems()
      .findLast(({ id }) => (viewer.getTopForItem(id) ?? 0) <= top + 1)
    topPath.current = first?.id ?? null
    if (first && !goal.current && !cursor) onFile?.(first.id)
  }

  return { cursor, onKeyDown, onScroll, release }
}
