import type { ReactNode } from 'react'
import type { BranchView, DiffScope } from '../../shared/views/changes.ts'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { useConsole } from '../state/store.ts'
import { useDraft } from '../state/use-draft.ts'
import { Select } from '../ui/select.tsx'

export const WHOLE_RUN: DiffScope = { kind: 'run' }

/** Whose changes the Changes tab shows. */
export function useScope(
  run: RunView,
  commits: BranchView['commits'] = [],
): [DiffScope, (scope: DiffScope) => void] {
  const [scope, setScope] = useDraft<DiffScope>(run.id, 'changes.scope', WHOLE_RUN)
  // A re-plan may have dropped the task or the wave that was chosen, and an amendment the commit.
  const isListed = useConsole(
    ({ runs }) => scope.kind === 'against' && runs.some(({ id }) => id === scope.runId),
  )
  const exists =
    scope.kind === 'against'
      ? isListed
      : scope.kind === 'commit'
        ? commits.some(({ commit }) => commit === scope.commit)
        : run.tasks.some(({ id, wave }) =>
            scope.kind === 'task'
              ? id === scope.taskId
              : scope.kind === 'wave' && wave === scope.wave,
          )
  return [exists ? scope : WHOLE_RUN, setScope]
}

interface ScopeSelectProps {
  run: RunView
  commits: BranchView['commits']
  scope: DiffScope
  onChange: (scope: DiffScope) => void
}

export function ScopeSelect({ run, commits, scope, onChange }: ScopeSelectProps): ReactNode {
  const started = run.tasks.filter(
    ({ id, spans, status }) =>
      spans.length > 0 || status === 'landed' || (scope.kind === 'task' && scope.taskId === id),
  )
  const isPartlyMerged = run.outlook?.state === 'open' && run.outlook.delivered !== null
  const choices: { label: string; scope: DiffScope }[] = [
    { label: isPartlyMerged ? 'Left to merge' : 'Whole run', scope: WHOLE_RUN },
  ]
  for (const [wave, tasks] of [...Map.groupBy(started, (task) => task.wave)].sort(
    ([a], [b]) => a - b,
  )) {
    choices.push({ label: `Wave ${wave + 1}`, scope: { kind: 'wave', wave } })
    for (const { id, title } of tasks) {
      choices.push({ label: `Task: ${visible(title)}`, scope: { kind: 'task', taskId: id } })
    }
  }
  for (const { commit, subject } of commits) {
    choices.push({ label: `By hand: ${visible(subject)}`, scope: { kind: 'commit', commit } })
  }
  const original = useConsole(({ runs }) => runs.find(({ id }) => id === run.fork?.of.id)?.id)
  if (original)
    choices.push({ label: 'Against the original', scope: { kind: 'against', runId: original } })
  if (scope.kind === 'against' && scope.runId !== original)
    choices.push({ label: `Against run ${scope.runId}`, scope })
  return (
    <Select
      aria-label="Changes of"
      className="w-[clamp(120px,25%,240px)] shrink-0"
      options={choices.map(({ label }, value) => ({ value, label }))}
      value={choices.findIndex((choice) => JSON.stringify(choice.scope) === JSON.stringify(scope))}
      onChange={(index) => onChange(choices[index]?.scope ?? WHOLE_RUN)}
    />
  )
}
