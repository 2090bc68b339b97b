import type { RunSettings } from '../../shared/settings.ts'
import type { Control } from '../process/control.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { keepWorktreeAt } from '../workspace/worktrees.ts'
import type { Turn } from './follow-call.ts'
import { takeTurn, type TurnResult } from './turn.ts'

export const plannerOf = ({ settings }: RunRow): string => settings.planner ?? settings.agent

export interface Question extends Pick<Turn, 'key' | 'owner' | 'kind' | 'label'> {
  prompt: string
  schema: Record<string, unknown>
  /** By default the planner's model is asked about the run's head. */
  about?: Pick<Turn, 'agent' | 'attempt'> & { commit: string; effort: RunSettings['effort'] }
}

/** Asks about a commit, and never about the user's checkout, which may differ. */
export async function askReadOnly(
  tools: Tools<'store' | 'home' | 'env'>,
  run: RunRow,
  { prompt, schema, about, ...names }: Question,
  control: Control,
): Promise<TurnResult> {
  const { commit, effort, agent, attempt } = about ?? {
    commit: run.head,
    effort: run.settings.plannerEffort,
    agent: () => plannerOf(tools.store.runs.require(run.id)),
    attempt: 1,
  }
  const turn: Turn = {
    ...names,
    runId: run.id,
    attempt,
    worktree: await keepWorktreeAt(tools, run, names.owner, commit),
    sharesSession: false,
    options: { level: 'read-only', effort: effort ?? undefined, schema },
    agent,
    prompt: ({ resume }) =>
      resume
        ? 'You were interrupted. Go on from where you were, and answer in the given JSON shape.'
        : prompt,
  }
  return takeTurn(tools, turn, control)
}
