import type { ReactNode } from 'react'
import { type PullRequestView, signsOf } from '../../shared/views/pull-request.ts'
import type { RunView } from '../../shared/views/run.ts'
import { formatUntil } from '../format/time.ts'
import { command } from '../state/use-command.ts'
import { useNow } from '../state/use-now.ts'
import { ExternalLink } from '../ui/external-link.tsx'
import { Sentence } from '../ui/sentence.tsx'
import { Glyph, type GlyphName } from '../ui/status.tsx'
import { Switch } from '../ui/switch.tsx'

/** How the run's pull request stands, and the switch that has it followed. */
export function PullRequestLine({ run, view }: { run: RunView; view: PullRequestView }): ReactNode {
  const { following, note } = view
  const now = useNow(following ? 10_000 : null)
  return (
    <section aria-label="Pull request" className="flex flex-col gap-1 text-sm">
      <div className="flex items-start gap-1.5">
        <Glyph name={glyphOf(view)} className="mt-0.5" />
        <span className="min-w-0 flex-1">
          <ExternalLink href={view.url}>Pull request {view.state}</ExternalLink>
          <span className="block first-letter:uppercase">{signsOf(view).join(' · ')}</span>
        </span>
        {(following || run.offers.includes('follow')) && (
          <Switch
            label="Follow"
            checked={following !== null}
            onChange={(on) => void command(on ? 'run.follow' : 'run.unfollow', { runId: run.id })}
          />
        )}
      </div>
      {(following || (note && view.state === 'open')) && (
        <p className="max-h-24 overflow-y-auto pl-4.5 text-dim wrap-anywhere">
          {note ? (
            <Sentence text={note} />
          ) : (
            `${following?.round} of ${following?.rounds} rounds used.`
          )}{' '}
          {following && run.wakesAt !== null && `Next look ${formatUntil(following.nextAt, now)}.`}
        </p>
      )}
    </section>
  )
}

function glyphOf({ state, checks, conflicts, failed }: PullRequestView): GlyphName {
  if (state !== 'open') return state === 'merged' ? 'done' : 'info'
  if (conflicts || checks.some(({ result }) => result === 'failed')) return 'failed'
  if (failed) return 'warning'
  if (checks.some(({ result }) => result === 'running')) return 'running'
  if (checks.some(({ result }) => result === 'held' || result === 'cancelled')) return 'warning'
  return checks.some(({ result }) => result === 'passed') ? 'done' : 'info'
}
