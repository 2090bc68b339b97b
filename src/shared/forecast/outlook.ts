import { type PlanTask, SIZE_WEIGHTS } from '../plan/schema.ts'
import {
  otherProviders,
  type ProviderId,
  type RunSettings,
  type Settings,
  splitAgent,
} from '../settings.ts'
import type { Costs, UnitCost } from '../views/forecast.ts'
import type { ProviderView } from '../views/provider.ts'
import { goesOn, type RunSummary } from '../views/run.ts'
import type { Tank, Way } from './timeline.ts'

/** All that a forecast goes by, other than the plan. */
export interface Outlook {
  costs: Costs
  providers: readonly Pick<ProviderView, 'provider' | 'state' | 'until' | 'quota'>[]
  run: Pick<
    RunSettings,
    'agent' | 'agents' | 'scheduling' | 'verify' | 'reviewer' | 'onLimit' | 'maxTokens'
  >
  settings: Pick<Settings, 'maxAgents' | 'reservePercent'>
  startsAt: number
}

/** One agent's role in one task. */
export interface Part extends Pick<UnitCost, 'agent' | 'role'> {
  units: number
  /** Undefined with too little history. */
  cost: UnitCost | undefined
}

export const startOf = (
  { queued }: { queued: { at: number | null } | null },
  now: number,
): number => Math.max(now, queued?.at ?? 0)

/** They draw on the same windows, and no forecast counts them. */
export const othersAtWork = (runs: readonly RunSummary[], runId: string): number =>
  runs.filter((run) => run.id !== runId && goesOn(run)).length

export const providerOf = (agent: string): ProviderId => splitAgent(agent).provider

export const isUsable = ({ providers }: Outlook, id: ProviderId): boolean =>
  providers.some(({ provider, state }) => provider === id && ['ready', 'limited'].includes(state))

const standInsFor = (outlook: Outlook, agent: string): string[] =>
  otherProviders(providerOf(agent)).filter((id) => isUsable(outlook, id))

/** Who would implement and review a task: the first choice, then those that a limit leads to. */
export function castsOf(task: PlanTask, outlook: Outlook): Part[][] {
  const { run, costs } = outlook
  const part = (agent: string, role: Part['role']): Part => ({
    agent,
    role,
    units: SIZE_WEIGHTS[task.size],
    cost: costs.units.find((cost) => cost.agent === agent && cost.role === role),
  })
  const first = task.agent ?? run.agent
  const standIns = run.onLimit === 'switch' ? standInsFor(outlook, first) : []
  return [first, ...standIns.filter((agent) => part(agent, 'implement').cost)].flatMap((author) => {
    const implement = part(author, 'implement')
    if (run.verify !== 'review') return [[implement]]
    const reviewers = run.reviewer ? [run.reviewer] : [...standInsFor(outlook, author), author]
    return reviewers.map((reviewer) => [implement, part(reviewer, 'review')])
  })
}

export const tokensOf = ({ units, cost }: Part): number => units * (cost?.tokens ?? 0)

export const wayOf = (cast: Part[], { rates }: Costs): Way => ({
  providers: cast.map(({ agent }) => providerOf(agent)),
  // A review runs beside the checks, whose time is in the author's.
  ms: Math.max(1, ...cast.map(({ units, cost }) => units * (cost?.ms ?? 0))),
  draws: cast.flatMap((part) =>
    rates
      .filter(({ agent }) => agent === part.agent)
      .map(({ window, percentPerToken }) => ({
        provider: providerOf(part.agent),
        name: window,
        percent: tokensOf(part) * percentPerToken,
      })),
  ),
})

export function tanksOf({ providers, settings }: Outlook): Tank[] {
  const full = 100 - settings.reservePercent
  return providers.flatMap(({ provider, state, until, quota }): Tank[] => [
    ...quota.map(({ name, usedPercent, resetsAt }) => ({
      provider,
      name,
      left: full - usedPercent,
      full,
      lengthMs: lengthOf(name),
      resetsAt,
    })),
    // A limit can be known with no reading of its window.
    ...(state === 'limited' && until !== null
      ? [{ provider, name: '', left: 0, full, lengthMs: Infinity, resetsAt: until }]
      : []),
  ])
}

const HOUR = 3_600_000

/** Both CLIs' windows are named by their length. */
function lengthOf(name: string): number {
  if (name.includes('weekly')) return 168 * HOUR
  const [, amount, unit] = /^(\d+)-(hour|day)/.exec(name) ?? []
  return amount ? Number(amount) * (unit === 'day' ? 24 : 1) * HOUR : Infinity
}
