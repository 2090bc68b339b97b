import type { ReactNode } from 'react'
import type { BranchView } from '../../shared/views/changes.ts'
import { visible } from '../../shared/visible.ts'
import { count, unjudgedNote } from '../../shared/wording.ts'
import { Glyph } from '../ui/status.tsx'

interface BranchNoteProps {
  name: string
  branch: BranchView
  onShow: (commit: string) => void
}

/** Above the diff: what is on the branch that Downbeat did not put there. */
export function BranchNote({ name, branch, onShow }: BranchNoteProps): ReactNode {
  const { commits, judged, tip } = branch
  if (judged && commits.length === 0) return null
  return (
    <section
      aria-label="Changed outside Downbeat"
      className="mx-5 mb-3 flex shrink-0 flex-col gap-1 rounded-lg border bg-card px-3 py-2"
    >
      {commits.length > 0 && (
        <>
          <p className="font-medium">{count(commits.length, 'commit')} that no task made</p>
          <ul className="max-h-18 overflow-y-auto">
            {commits.map(({ commit, subject, author }) => (
              <li key={commit} className="flex items-center gap-2">
                <button
                  type="button"
                  className="link h-6 shrink-0 font-mono text-sm"
                  onClick={() => onShow(commit)}
                >
                  {commit.slice(0, 7)}
                </button>
                <span className="truncate">{visible(subject)}</span>
                <span className="shrink-[20] truncate text-sm text-dim">{visible(author)}</span>
              </li>
            ))}
          </ul>
        </>
      )}
      {!judged && (
        <p className="flex gap-1.5 text-sm text-waiting wrap-anywhere">
          <Glyph name="warning" className="mt-0.5" />
          {unjudgedNote(name, tip)}
        </p>
      )}
    </section>
  )
}
