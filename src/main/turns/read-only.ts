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
}

/** Asks the planner's model about the run's head, and never about the user's checkout, which may differ. */
export async function askReadOnly(
  tools: Tools<'store' | 'home' | 'env'>,
  run: RunRow,
  { prompt, schema, ...names }: Question,
  control: Control,
): Promise<TurnResult> {
  const turn: Turn = {
    ...names,
    runId: run.id,
    attempt: 1,
    worktree: await keepWorktreeAt(tools, run, names.owner, run.head),
    sharesSession: false,
    options: { level: 'read-only', effort: run.settings.plannerEffort ?? undefined, schema },
    agent: () => plannerOf(tools.store.runs.require(run.id)),
    prompt: ({ resume }) =>
      resume
        ? 'You were interrupted. Go on from where you were, and answer in the given JSON shape.'
        : prompt,
  }
  return takeTurn(tools, turn, control)
}
