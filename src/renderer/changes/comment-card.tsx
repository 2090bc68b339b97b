import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LineComment } from '../../shared/views/changes.ts'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'

import { Button } from '../ui/button.tsx'
import { TaskLink } from './task-link.tsx'
import { removeComment } from './use-comments.ts'

interface CommentCardProps {
  run: RunView
  comment: LineComment
  /** Shown above the text: where the comment is. */
  children?: ReactNode
}

export function CommentCard({ run, comment, children }: CommentCardProps): ReactNode {
  return (
    <article className="flex items-start gap-2 rounded-lg border bg-card py-1.5 pr-1.5 pl-2.5">
      <div className="flex min-w-0 flex-1 flex-col gap-0.5 py-0.5">
        {children}
        <p className="whitespace-pre-wrap wrap-anywhere">{visible(comment.text)}</p>
        <TaskLink run={run} taskId={comment.taskId} />
      </div>
      {comment.taskId === null && (
        <Button
          variant="quiet"
          size="icon-sm"
          aria-label="Delete comment"
          onClick={() => void removeComment(run.id, comment.id)}
        >
          <Trash2 />
        </Button>
      )}
    </article>
  )
}
