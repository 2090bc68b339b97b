import type { ReactNode } from 'react'
import type { VersionView } from '../../shared/views/review.ts'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { count } from '../../shared/wording.ts'
import { selectRun } from '../state/store.ts'
import { useCommand } from '../state/use-command.ts'
import { useQuery } from '../state/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Chip } from '../ui/chip.tsx'
import { Problem } from '../ui/problem.tsx'
import { Section } from '../ui/section.tsx'

const ORIGINS: Record<VersionView['origin'], string> = {
  generated: 'drafted by the planner',
  refined: 'refined for its score',
  constrained: 'refined as you asked',
  edited: 'edited by you',
  brought: 'brought',
}

export function Versions({ run }: { run: RunView }): ReactNode {
  const { data, error } = useQuery('run.plan', { runId: run.id }, run.planKey)
  const [again, starting] = useCommand('run.again')
  const runAgain = async (version: number): Promise<void> => {
    const reply = await again({ runId: run.id, version })
    if (reply.ok) selectRun(reply.value.runId)
  }
  return (
    <aside aria-label="Versions" className="overflow-y-auto p-4">
      <Section title="Versions of the plan">
        <p className="text-sm text-dim">
          {data?.versions.length === 0
            ? 'There is no plan yet.'
            : 'Run again starts a new run at review from that version. The planner is not called.'}
        </p>
        {error && <Problem message={error} />}
        <ul className="flex flex-col gap-2">
          {data?.versions
            .toReversed()
            .map(({ number, origin, basedOn, plan, score, discarded }) => (
              <li key={number} className="flex flex-col gap-1 rounded-lg border bg-card p-2.5">
                <div className="flex items-center gap-2">
                  <span className="font-medium">Version {number}</span>
                  {number === data.approved && <Chip tone="done">approved</Chip>}
                  {discarded !== null && <Chip>discarded</Chip>}
                  <Button
                    size="sm"
                    className="ml-auto"
                    aria-label={`Run again from version ${number}`}
                    disabled={starting}
                    onClick={() => void runAgain(number)}
                  >
                    Run again
                  </Button>
                </div>
                <p className="text-sm text-dim">
                  Score {score} · {count(plan.tasks.length, 'task')} · {ORIGINS[origin]}
                  {basedOn !== null && `, from version ${basedOn}`}
                </p>
                {discarded && (
                  <p className="text-sm text-dim wrap-anywhere">{visible(discarded)}</p>
                )}
              </li>
            ))}
        </ul>
      </Section>
    </aside>
  )
}
