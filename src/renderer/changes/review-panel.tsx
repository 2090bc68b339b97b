import { useState, type ReactNode } from 'react'
import type { LineComment } from '../../shared/views/changes.ts'
import type { RunView } from '../../shared/views/run.ts'
import { PullRequestTab } from '../pull-request/pull-request-tab.tsx'
import { VERDICTS } from '../report/labels.tsx'
import { useAskForReport } from '../report/use-report.ts'
import { selectTab } from '../state/store.ts'
import { Chip } from '../ui/chip.tsx'
import { Empty } from '../ui/states.tsx'
import { Glyph } from '../ui/status.tsx'
import { Tabs } from '../ui/tabs.tsx'
import { CommentCard } from './comment-card.tsx'
import { Delivery } from './delivery.tsx'
import type { Target } from './use-navigation.ts'
import { PlaceLink } from './place-link.tsx'
import { RequestChanges } from './request-changes.tsx'

interface ReviewPanelProps {
  run: RunView
  comments: LineComment[]
  tree: ReactNode
  onShow: (target: Target) => void
}

export function ReviewPanel({ run, comments, tree, onShow }: ReviewPanelProps): ReactNode {
  const [tab, setTab] = useState<'files' | 'comments' | 'request'>('files')
  const open = comments.filter(({ taskId }) => taskId === null)
  useAskForReport(run)

  const tabs = [
    { id: 'files', label: 'Files' },
    {
      id: 'comments',
      label: <>Comments {open.length > 0 && <Chip tone="accent">{open.length}</Chip>}</>,
    },
    ...(run.pullRequest ? ([{ id: 'request', label: 'Pull request' }] as const) : []),
  ] as const
  return (
    <section aria-label="Review" className="flex min-h-0 flex-1 flex-col pt-2">
      <Tabs label="Review" tabs={tabs} value={tab} onChange={setTab} listClassName="mx-4">
        {tab === 'files' && tree}
        {tab === 'comments' && <Comments run={run} comments={comments} onShow={onShow} />}
        {tab === 'request' && run.pullRequest && (
          <PullRequestTab run={run} view={run.pullRequest} />
        )}
      </Tabs>
      <div className="flex shrink-0 flex-col gap-2 border-t p-4 pt-3">
        <RequestChanges run={run} comments={open} />
        {run.outcome && (
          <p className="flex items-center gap-1.5 text-sm">
            <Glyph name={VERDICTS[run.outcome.verdict].glyph} />
            <button
              type="button"
              className="link min-h-6 text-left"
              onClick={() => selectTab('report')}
            >
              {run.outcome.headline}
            </button>
          </p>
        )}
        <Delivery run={run} />
      </div>
    </section>
  )
}

function Comments({ run, comments, onShow }: Omit<ReviewPanelProps, 'tree'>): ReactNode {
  if (comments.length === 0) {
    return (
      <Empty title="No comments">
        Click a line number in the diff. “Request changes” turns your comments into tasks.
      </Empty>
    )
  }
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto px-4 py-3">
      {comments.map((comment) => (
        <CommentCard key={comment.id} run={run} comment={comment}>
          <PlaceLink place={comment} onShow={onShow} />
        </CommentCard>
      ))}
    </div>
  )
}
