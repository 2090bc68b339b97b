import type { ReactNode } from 'react'
import { type PullRequestView, THREAD_STANDINGS } from '../../shared/views/pull-request.ts'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { TaskLink } from '../changes/task-link.tsx'
import { formatAge } from '../format/time.ts'
import { command, useCommand } from '../state/use-command.ts'
import { useNow } from '../state/use-now.ts'
import { Button } from '../ui/button.tsx'
import { Chip } from '../ui/chip.tsx'
import { ExternalLink } from '../ui/external-link.tsx'
import { Section } from '../ui/section.tsx'
import { StatusIcon } from '../ui/status.tsx'

const FIRST = ['failed', 'held', 'running', 'cancelled', 'passed', 'skipped']

/** The checks and the open threads of the run's pull request, as GitHub last showed them. */
export function PullRequestTab({ run, view }: { run: RunView; view: PullRequestView }): ReactNode {
  const now = useNow(30_000)
  const checks = view.checks.toSorted((a, b) => FIRST.indexOf(a.result) - FIRST.indexOf(b.result))
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-4 py-3">
      <div className="flex items-center justify-between gap-2 text-sm text-dim">
        {view.readAt === null
          ? 'GitHub has not been asked yet.'
          : `Read ${formatAge(view.readAt, now)}.`}
        {view.state === 'open' && run.status !== 'cancelled' && (
          <Button
            size="sm"
            title="Makes tasks of what is new, and pushes what lands"
            disabled={!run.settled}
            onClick={() => void command('run.follow', { runId: run.id, once: true })}
          >
            {view.following ? 'Look now' : 'Follow once'}
          </Button>
        )}
      </div>
      {view.threads.length > 0 && (
        <Section title="Open threads">
          {view.threads.map((thread) => (
            <Thread key={thread.id} run={run} thread={thread} />
          ))}
        </Section>
      )}
      {checks.length > 0 && (
        <Section title="Checks">
          <ul className="flex flex-col gap-1">
            {checks.map(({ name, result, url, taskId }, index) => (
              <li key={index} className="flex items-baseline gap-1.5">
                <StatusIcon status={result} label={result} />
                <div className="flex min-w-0 flex-col wrap-anywhere">
                  <ExternalLink href={url ?? undefined}>{visible(name)}</ExternalLink>
                  <TaskLink run={run} taskId={taskId} />
                </div>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </div>
  )
}

function Thread({
  run,
  thread,
}: {
  run: RunView
  thread: PullRequestView['threads'][number]
}): ReactNode {
  const { path, line, comments, standing, taskId } = thread
  const [take, taking] = useCommand('run.takeThread')
  const upTo = comments.at(-1)?.url ?? ''
  return (
    <article className="flex flex-col gap-1.5 rounded-lg border bg-card px-2.5 py-2">
      <p className="font-mono text-sm wrap-anywhere">
        <ExternalLink href={comments[0]?.url}>
          {visible(path)}
          {line !== null && `:${line}`}
        </ExternalLink>
      </p>
      {comments.map(({ url, author, canPush, text }) => (
        <div key={url}>
          <p className="flex items-center gap-1.5 text-sm text-dim">
            {visible(author)} {!canPush && <Chip tone="waiting">No write access</Chip>}
          </p>
          <p className="max-h-48 overflow-y-auto whitespace-pre-wrap wrap-anywhere">
            {visible(text)}
          </p>
        </div>
      ))}
      {standing === 'yours' && run.status !== 'cancelled' ? (
        <Button
          size="sm"
          className="self-start"
          disabled={taking}
          onClick={() => void take({ runId: run.id, upTo })}
        >
          Make a task of it
        </Button>
      ) : taskId ? (
        <TaskLink run={run} taskId={taskId} />
      ) : (
        <p className="text-sm text-dim">{THREAD_STANDINGS[standing]}</p>
      )}
    </article>
  )
}
