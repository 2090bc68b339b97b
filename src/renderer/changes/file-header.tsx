import { ChevronDown, ChevronRight } from 'lucide-react'
import { useEffect, type ReactNode } from 'react'
import type { ChangedFile } from '../../shared/views/changes.ts'
import type { TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { openTask } from '../state/store.ts'
import { Chip } from '../ui/chip.tsx'
import { LineCounts } from '../ui/line-counts.tsx'
import type { Patch } from './patches.ts'
import type { Diff } from './use-diff.ts'
import { visiblePath } from './visible-path.ts'

/** The diff view places files by this, without measuring. */
export const HEADER_HEIGHT = 36

interface FileHeaderProps {
  file: ChangedFile
  diff: Diff
  tasks: TaskView[]
}

/** It is mounted only while its file is in sight, so it is what asks for the patch. */
export function FileHeader({ file, diff, tasks }: FileHeaderProps): ReactNode {
  const { want } = diff
  const hasLines = !file.binary && file.added + file.removed > 0
  const open = diff.isOpen(file)
  const needed = open && !file.binary
  useEffect(() => (needed ? want(file) : undefined), [file, needed, want])

  const path = visiblePath(file.path)
  const name = file.oldPath ? `${visiblePath(file.oldPath)} → ${path}` : path
  const writers = tasks.filter(({ id }) => file.taskIds.includes(id))
  const writer = writers.at(-1)
  return (
    <div
      role="group"
      aria-label={path}
      className="flex items-center gap-2 border-y bg-panel pr-3 pl-2 font-sans text-base text-text"
      style={{ height: HEADER_HEIGHT }}
    >
      <button
        type="button"
        aria-expanded={hasLines ? open : undefined}
        disabled={!hasLines}
        title={name}
        className="flex h-6 min-w-16 items-center gap-1.5 rounded px-1 font-mono text-sm [&>svg]:size-3.5 [&>svg]:shrink-0 [&>svg]:text-dim disabled:[&>svg]:invisible"
        onClick={() => diff.setOpen(file, !open)}
      >
        {open ? <ChevronDown /> : <ChevronRight />}
        {/* Cut at the start, since the end of a path says the most. */}
        <span dir="rtl" className="truncate">
          <bdi dir="ltr">{name}</bdi>
        </span>
      </button>
      {file.status !== 'modified' && <Chip>{file.status}</Chip>}
      {file.binary && <Chip>binary</Chip>}
      {file.generated && <Chip>generated</Chip>}
      {file.notes.map((note) => (
        <Chip key={note}>{note}</Chip>
      ))}
      <PatchNote patch={diff.patchOf(file)} onLoad={() => diff.loadMore(file)} />
      <LineCounts added={file.added} removed={file.removed} />
      <span className="flex-1" />
      {file.commits.length > 0 && (
        <span
          title={`Changed by ${file.commits.map((commit) => commit.slice(0, 7)).join(', ')}, which no task made`}
          className="shrink-0 text-sm text-dim"
        >
          {writer ? 'By hand, and' : 'By hand'}
        </span>
      )}
      {writer && (
        <button
          type="button"
          title={`Written by ${visible(writers.map(({ title }) => title).join(', '))}`}
          className="h-6 min-w-10 shrink-[20] truncate text-sm text-dim hover:text-text hover:underline"
          onClick={() => openTask(writer.id)}
        >
          {visible(writer.title)}
          {writers.length > 1 && ` +${writers.length - 1}`}
        </button>
      )}
      <label className="flex shrink-0 items-center gap-1.5 text-sm text-dim select-none">
        <input
          type="checkbox"
          className="size-3.5"
          checked={diff.isViewed(file)}
          onChange={(event) => diff.setViewed(file, event.target.checked)}
        />
        Viewed
      </label>
    </div>
  )
}

function PatchNote({ patch, onLoad }: { patch?: Patch; onLoad: () => void }): ReactNode {
  if (!patch) return null
  if (patch.state === 'read' && !patch.more) {
    return (
      patch.truncated && (
        <Chip tone="waiting" title="Read them whole with “downbeat diff”.">
          long lines cut
        </Chip>
      )
    )
  }
  const failure = patch.state === 'failed' ? patch.message : undefined
  return (
    <>
      <Chip tone={failure ? 'failed' : 'waiting'} title={failure}>
        {failure ? 'could not be read' : 'shown in part'}
      </Chip>
      <button type="button" className="link h-6 shrink-0 text-sm" onClick={onLoad}>
        {failure ? 'Try again' : 'Load more'}
      </button>
    </>
  )
}
