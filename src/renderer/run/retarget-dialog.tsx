import { useState, type ReactNode } from 'react'
import { KEEPS_ITS_BASE } from '../../shared/views/outlook.ts'
import type { RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { deliveryState } from '../changes/delivery-state.ts'
import { command } from '../state/use-command.ts'
import { useQuery } from '../state/use-query.ts'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { Field } from '../ui/fields.tsx'
import { Problem } from '../ui/problem.tsx'
import { Select } from '../ui/select.tsx'

export function RetargetDialog({ run, onClose }: { run: RunView; onClose: () => void }): ReactNode {
  const { data: branches = [], error } = useQuery('run.targets', { runId: run.id })
  const [chosen, setChosen] = useState(deliveryState(run).target)
  const branch = branches.find((name) => name === chosen) ?? branches[0] ?? ''
  return (
    <ConfirmDialog
      title="Change the target"
      confirm="Change target"
      disabled={branch === '' || branch === run.base.branch}
      onConfirm={() => command('run.retarget', { runId: run.id, branch })}
      onClose={onClose}
    >
      <p>
        Merges, updates and new pull requests go by this branch. No commit moves, and Changes shows
        what a merge into it would bring. {run.pullRequest?.state === 'open' && KEEPS_ITS_BASE}
      </p>
      {error && <Problem message={error} />}
      <Field label="Deliver to">
        <Select
          data-autofocus
          options={branches.map((name) => ({ value: name, label: visible(name) }))}
          value={branch}
          onChange={setChosen}
        />
      </Field>
    </ConfirmDialog>
  )
}
