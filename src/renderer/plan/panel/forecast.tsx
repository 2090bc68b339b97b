import { ChevronDown } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import { scoreGraph } from '../../../shared/plan/score.ts'
import { simulate } from '../../../shared/plan/simulate.ts'
import { count } from '../../../shared/wording.ts'
import { useConsole } from '../../state/store.ts'
import { command } from '../../state/use-command.ts'
import { Button } from '../../ui/button.tsx'
import { cx } from '../../ui/cx.ts'
import { Section } from '../../ui/section.tsx'
import { formatRange } from '../forecast-range.ts'
import type { Review } from '../use-review.ts'

const AGENT_COUNTS = [1, 2, 3, 4, 6, 8]

interface Estimate {
  agents: number
  score: number | null
  /** Shown because the score alone favours one agent, with which nothing can be saved or lost. */
  speedUp: number
  /** Null without any history. */
  time: string | null
}

/** For the run's number of agents, or for `all` the usual ones too. */
function useEstimates({ run, view, graph, score: { work } }: Review, all: boolean): Estimate[] {
  const { agents: chosen, scheduling } = run.settings
  const cap = useConsole((state) => state.settings.maxAgents)
  const { pace } = view
  return useMemo(
    () =>
      [...new Set([chosen, ...(all ? AGENT_COUNTS : [])])]
        .sort((a, b) => a - b)
        .map((agents) => {
          const { time } = simulate(graph, { agents: Math.min(agents, cap), scheduling })
          return {
            agents,
            score: all ? scoreGraph(graph, agents).parallelizationScore : null,
            speedUp: work / (time || 1),
            time: pace && formatRange({ low: time * pace.low, high: time * pace.high }),
          }
        }),
    [graph, work, chosen, all, cap, scheduling, pace],
  )
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}

export function Forecast({ review }: { review: Review }): ReactNode {
  const { run, view, open } = review
  const [compared, setCompared] = useState(false)
  const estimates = useEstimates(review, compared)
  const time = estimates.find(({ agents }) => agents === run.settings.agents)?.time
  const toggle = (
    <Button
      variant="quiet"
      size="sm"
      className="-my-1 -mr-2"
      aria-expanded={compared}
      onClick={() => setCompared(!compared)}
    >
      Other numbers of agents
      <ChevronDown className={cx(compared && 'rotate-180')} />
    </Button>
  )
  return (
    <Section title="Forecast" aside={toggle}>
      {view.pace ? (
        <p>
          {time} with {count(run.settings.agents, 'agent')}
          <span className="text-dim">
            , going by {count(view.pace.tasks, 'task')} finished on this machine.
          </span>
        </p>
      ) : (
        <p className="text-dim">None yet: too few tasks have finished on this machine to go by.</p>
      )}
      {compared && (
        <table ref={reveal} className="text-left tabular-nums">
          <thead className="text-xs text-dim">
            <tr className="*:font-normal">
              <th scope="col">Agents</th>
              <th scope="col">Score</th>
              <th scope="col">{view.pace ? 'Time' : 'Speed-up'}</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {estimates.map(({ agents, score, speedUp, time: range }) => (
              <tr key={agents} className="h-7 border-t">
                <th scope="row" className="font-normal">
                  {agents}
                </th>
                <td>{score}</td>
                <td>{range ?? `${speedUp.toFixed(1)}×`}</td>
                <td className="text-right text-sm text-dim">
                  {agents === run.settings.agents ? (
                    <span className="px-2 text-accent">in use</span>
                  ) : (
                    open && (
                      <Button
                        variant="quiet"
                        size="sm"
                        aria-label={`Use ${count(agents, 'agent')}`}
                        onClick={() =>
                          void command('run.configure', { runId: run.id, settings: { agents } })
                        }
                      >
                        Use
                      </Button>
                    )
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Section>
  )
}
