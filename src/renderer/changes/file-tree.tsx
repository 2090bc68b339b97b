import { ChevronDown, ChevronRight, MessageSquare } from 'lucide-react'
import { useMemo, useState, type KeyboardEvent, type ReactNode } from 'react'
import { searchFor } from '../../shared/search.ts'
import type { ChangedFile, LineComment } from '../../shared/views/changes.ts'
import { Input } from '../ui/fields.tsx'
import { LineCounts } from '../ui/line-counts.tsx'
import { Empty } from '../ui/states.tsx'
import { Glyph } from '../ui/status.tsx'
import { useListbox } from '../ui/use-listbox.ts'
import { toTree, visibleRows, type TreeRow } from './tree.ts'
import { useViewed } from './use-viewed.ts'
import { visiblePath } from './visible-path.ts'

const LETTERS: Record<ChangedFile['status'], { letter: string; tone: string }> = {
  added: { letter: 'A', tone: 'text-done' },
  modified: { letter: 'M', tone: 'text-dim' },
  deleted: { letter: 'D', tone: 'text-failed' },
  renamed: { letter: 'R', tone: 'text-dim' },
}

interface FileTreeProps {
  runId: string
  files: ChangedFile[]
  comments: LineComment[]
  /** A file, or a folder that the keyboard is passing. */
  current: string | null
  onCurrent: (path: string) => void
}

export function FileTree({ runId, files, comments, current, onCurrent }: FileTreeProps): ReactNode {
  const viewed = useViewed(runId)
  const [filter, setFilter] = useState('')
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set())
  const rows = useMemo(() => {
    const { matches } = searchFor(filter)
    return visibleRows(toTree(files.filter(({ path }) => matches(path))), closed)
  }, [closed, files, filter])
  const active = rows.findIndex(({ path }) => path === current)
  const { scroller, height, items, idOf } = useListbox({
    count: rows.length,
    active,
    heightOf: () => 26,
    onMove: (index) => rows[index] && onCurrent(rows[index].path),
  })

  function setOpen({ type, path }: TreeRow, open: boolean): void {
    if (type === 'file') return
    setClosed(new Set(open ? [...closed].filter((each) => each !== path) : [...closed, path]))
  }

  function onKeyDown(event: KeyboardEvent<HTMLDivElement>): void {
    const row = rows[active]
    if (!row || !['ArrowLeft', 'ArrowRight', 'Enter', ' '].includes(event.key)) {
      return scroller.onKeyDown?.(event)
    }
    event.preventDefault()
    if (event.key.startsWith('Arrow')) setOpen(row, event.key === 'ArrowRight')
    else if (row.type === 'file' && event.key === ' ') viewed.set(row.file, !viewed.has(row.file))
    else setOpen(row, closed.has(row.path))
  }

  return (
    <>
      <Input
        aria-label="Filter files"
        placeholder="Filter files"
        className="mx-4 mt-2.5 mb-1.5 shrink-0"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      {rows.length === 0 ? (
        <Empty title={files.length > 0 ? 'No file matches' : 'No files'} />
      ) : (
        <div
          role="tree"
          aria-label="Changed files"
          className="group min-h-0 flex-1 overflow-y-auto outline-none contain-strict"
          {...scroller}
          onKeyDown={onKeyDown}
        >
          <div className="relative" style={{ height }}>
            {items.map(({ index, start, size }) => {
              const row = rows[index]
              if (!row) return null
              const open = !closed.has(row.path)
              return (
                <div
                  key={row.path}
                  id={idOf(index)}
                  role="treeitem"
                  aria-level={row.depth + 1}
                  aria-selected={index === active}
                  aria-expanded={row.type === 'folder' ? open : undefined}
                  title={visiblePath(row.path)}
                  className="absolute inset-x-2 flex items-center gap-1.5 rounded-md pr-2 -outline-offset-2 outline-accent select-none hover:bg-line/40 aria-selected:bg-card group-focus-visible:aria-selected:outline-2"
                  style={{ top: start, height: size, paddingLeft: 8 + 12 * Math.min(row.depth, 8) }}
                  onClick={() => {
                    setOpen(row, !open)
                    onCurrent(row.path)
                  }}
                >
                  {row.type === 'folder' ? (
                    <span className="flex min-w-0 items-center gap-1.5 text-dim [&>svg]:size-3 [&>svg]:shrink-0">
                      {open ? <ChevronDown /> : <ChevronRight />}
                      <span className="truncate">{visiblePath(row.name)}</span>
                    </span>
                  ) : (
                    <FileCells
                      name={row.name}
                      file={row.file}
                      viewed={viewed.has(row.file)}
                      commented={comments.some(({ path }) => path === row.path)}
                    />
                  )}
                </div>
              )
            })}
          </div>
        </div>
      )}
    </>
  )
}

interface FileCellsProps {
  name: string
  file: ChangedFile
  viewed: boolean
  commented: boolean
}

function FileCells({ name, file, viewed, commented }: FileCellsProps): ReactNode {
  const { letter, tone } = LETTERS[file.status]
  return (
    <>
      {viewed ? (
        <Glyph name="done" label="viewed" />
      ) : (
        <span
          role="img"
          aria-label={file.status}
          className={`w-3 shrink-0 text-center font-mono text-xs ${tone}`}
        >
          {letter}
        </span>
      )}
      <span className={`flex-1 truncate ${viewed || file.generated ? 'text-dim' : ''}`}>
        {visiblePath(name)}
      </span>
      {commented && (
        <MessageSquare
          role="img"
          aria-label="has comments"
          className="size-3 shrink-0 text-accent"
        />
      )}
      <LineCounts added={file.added} removed={file.removed} />
    </>
  )
}
