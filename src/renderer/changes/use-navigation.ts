import type { CodeViewHandle } from '@pierre/diffs/react'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { KeyboardEvent, RefObject } from 'react'
import { SIDES, type Place, type Thread } from './items.ts'
import { linesOf, locate } from './patch.ts'
import type { Diff } from './use-diff.ts'

/** A file, or a line in it. With a quote, the line is looked for by its text. */
export type Target = { path: string } & Partial<Place>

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

  function linesIn(path: string): Place[] {
    const item = diff.items.find(({ id }) => id === path)
    return item && !item.collapsed ? linesOf(item.fileDiff).map((line) => ({ ...line, path })) : []
  }

  function restOn(place: Place, align: 'center' | 'nearest'): void {
    const { path: id, line: lineNumber, side } = place
    setCursor(place)
    view.current?.scrollTo({ type: 'line', id, lineNumber, side: SIDES[side], align })
  }

  const reach = useEffectEvent(({ path, side = 'new', line, quote }: Target) => {
    const file = diff.fileAt(path)
    if (!file) return
    if (line !== undefined) {
      if (!diff.isOpen(file)) diff.setOpen(file, true)
      const lines = linesIn(path)
      const found =
        quote === undefined
          ? lines.find((each) => each.side === side && each.line === line)
          : locate(lines, { side, line, quote })
      if (found) return restOn({ ...found, path }, 'center')
    }
    setCursor(null)
    view.current?.scrollTo({ type: 'item', id: path, align: 'start' })
  })
  useEffect(() => {
    goal.current = target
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
