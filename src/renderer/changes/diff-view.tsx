import type { CodeViewLineSelection } from '@pierre/diffs'
import { CodeView, WorkerPoolContext, type CodeViewReactOptions } from '@pierre/diffs/react'
import { useEffect, useImperativeHandle, useMemo, useRef, type ReactNode, type Ref } from 'react'
import type { ChangedFile, DiffScope, PlacedComment } from '../../shared/views/changes.ts'
import type { RunView } from '../../shared/views/run.ts'
import { CommentThread } from './comment-thread.tsx'
import './diff.css'
import { FileHeader, HEADER_HEIGHT } from './file-header.tsx'
import { highlighter, THEME } from './highlighter.ts'
import { SIDES, type Thread } from './items.ts'
import { lineAt } from './patch.ts'
import { useDiff, type Diff } from './use-diff.ts'
import { useNavigation, type View, type Whereabouts } from './use-navigation.ts'

export type Layout = 'unified' | 'split'

interface DiffViewProps extends Whereabouts {
  run: RunView
  files: ChangedFile[]
  scope: DiffScope
  comments: PlacedComment[]
  layout: Layout
  /** Leaves out which task wrote each file. */
  narrow?: boolean
  ref?: Ref<{ focus: () => void }>
}

/** Every file's diff in one scroll. Only the files in sight are read, and only their lines drawn. */
export function DiffView({ ref, ...props }: DiffViewProps): ReactNode {
  const { run, scope, files, comments, layout, narrow } = props
  const view = useRef<View>(null)
  const scroller = useRef<HTMLDivElement>(null)
  useImperativeHandle(ref, () => ({ focus: () => scroller.current?.focus() }), [])
  const diff = useDiff(run.id, scope, files, comments)
  const { cursor, onKeyDown, onScroll, release } = useNavigation(view, diff, props)
  const options = useMemo(() => optionsOf(layout, diff.compose), [layout, diff.compose])
  const selected = useMemo(
    (): CodeViewLineSelection | null =>
      cursor && {
        id: cursor.path,
        range: { start: cursor.line, end: cursor.line, side: SIDES[cursor.side] },
      },
    [cursor],
  )
  // The library makes the scrolling element, and leaves it unnamed and out of the tab order.
  useEffect(() => {
    scroller.current?.setAttribute('tabindex', '0')
    scroller.current?.setAttribute('role', 'region')
    scroller.current?.setAttribute('aria-label', 'Diff')
  }, [])

  function loadMore(path: string): void {
    const file = diff.fileAt(path)
    if (file) diff.loadMore(file)
    scroller.current?.focus()
  }

  function stopComposing(): void {
    diff.compose(undefined)
    scroller.current?.focus()
  }

  return (
    <div
      className="relative isolate flex min-h-0 flex-1 flex-col"
      onKeyDown={(event) => event.target === scroller.current && onKeyDown(event)}
      onWheel={release}
      onPointerDown={release}
    >
      <WorkerPoolContext value={highlighter}>
        <CodeView
          ref={view}
          containerRef={scroller}
          className="peer min-h-0 flex-1 overflow-y-auto outline-none contain-strict"
          items={diff.items}
          options={options}
          selectedLines={selected}
          onScroll={onScroll}
          renderCustomHeader={({ id }) => {
            const file = diff.fileAt(id)
            return file && <FileHeader file={file} diff={diff} tasks={narrow ? [] : run.tasks} />
          }}
          renderAnnotation={(...[{ metadata }]) => (
            <CommentThread run={run} thread={metadata} onClose={stopComposing} onMore={loadMore} />
          )}
        />
      </WorkerPoolContext>
      {/* The view's own layers would paint over an outline. */}
      <div className="pointer-events-none absolute inset-0 z-10 hidden border border-accent peer-focus-visible:block" />
    </div>
  )
}

function optionsOf(
  layout: Layout,
  compose: Diff['compose'],
): CodeViewReactOptions<Thread, undefined> {
  return {
    theme: THEME,
    diffStyle: layout,
    diffIndicators: 'classic',
    overflow: 'wrap',
    hunkSeparators: 'line-info-basic',
    stickyHeaders: true,
    lineHoverHighlight: 'number',
    itemMetrics: { diffHeaderHeight: HEADER_HEIGHT },
    layout: { paddingTop: 0, paddingBottom: 8, gap: 0 },
    // Its search would see only the patches that have been read. `DiffSearch` asks git.
    searchOptions: { disableShortcuts: true },
    onLineNumberClick(line, { item }) {
      if (item.type !== 'diff' || !('annotationSide' in line)) return
      const side = line.annotationSide === 'deletions' ? 'old' : 'new'
      const found = lineAt(item.fileDiff, side, line.lineNumber)
      if (found) compose({ ...found, path: item.id })
    },
  }
}
