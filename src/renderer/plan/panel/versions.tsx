import { useMemo, type ReactNode } from 'react'
import { scorePlan } from '../../../shared/plan/score.ts'
import type { PlanView, VersionView } from '../../../shared/views/review.ts'
import { cx } from '../../ui/cx.ts'
import { Section } from '../../ui/section.tsx'
import { Prose } from '../prose.tsx'
import type { Review } from '../use-review.ts'

const ORIGINS: Record<VersionView['origin'], string> = {
  generated: 'first',
  refined: 'refined',
  constrained: 'as asked',
  edited: 'edited',
  brought: 'brought',
}

function standing(version: VersionView, view: PlanView): string {
  if (version.superseded) return 'replaced'
  if (version.number === view.approved) return 'approved'
  if (version.number === view.current) return 'current'
  return version.discarded === null ? ORIGINS[version.origin] : 'discarded'
}

export function Versions({ review }: { review: Review }): ReactNode {
  const { run, view, version: shown, open, edits } = review
  const { agents, maxRefinementIterations: budget } = run.settings
  // Scored again, since the number of agents may have changed since a version was made.
  const scores = useMemo(
    () => view.versions.map(({ plan }) => scorePlan(plan, agents).parallelizationScore),
    [view.versions, agents],
  )
  const used = view.refinementsUsed
  const note =
    shown.discarded === null
      ? view.stoppedBecause
      : `Version ${shown.number} was discarded. ${shown.discarded}`
  return (
    <Section
      title="Versions"
      aside={
        <span className="text-xs text-dim">
          {used > budget ? `${used} refinements` : `${used} of ${budget} refinements used`}
        </span>
      }
    >
      <div className="grid grid-cols-3 gap-1.5">
        {view.versions.map((version, index) => (
          <button
            key={version.number}
            type="button"
            aria-pressed={version === shown}
            title={version.discarded ?? undefined}
            className="rounded-lg border bg-card py-1.5 pl-2 text-left hover:border-edge aria-pressed:border-accent"
            onClick={() => review.show(version.number)}
          >
            <span
              className={cx('font-semibold', version.discarded !== null && 'text-dim line-through')}
            >
              {scores[index]}
            </span>
            {open && edits.editedVersions.includes(version.number) && (
              <span className="ml-1.5 text-xs text-waiting">unsaved</span>
            )}
            <span className="block truncate text-xs text-dim">
              v{version.number} · {standing(version, view)}
            </span>
          </button>
        ))}
      </div>
      {note && (
        <p className="text-dim">
          <Prose text={note} />
        </p>
      )}
    </Section>
  )
}
