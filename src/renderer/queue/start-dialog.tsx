import { useState, type ReactNode } from 'react'
import type { RunSummary } from '../../shared/views/run.ts'
import { useConsole } from '../state/store.ts'
import { command } from '../state/use-command.ts'
import { ConfirmDialog } from '../ui/dialog.tsx'
import { StartFields, type Start } from './start-fields.tsx'

export function StartDialog({ run, onClose }: { run: RunSummary; onClose: () => void }): ReactNode {
  const { id: runId, queued } = run
  const [was] = useState((): Start => {
    const at = queued?.at ?? 0
    const { runs } = useConsole.getState()
    return {
      after: runs.find(({ id }) => id === queued?.after?.id)?.id ?? null,
      // Swedish dates read 2026-08-03 15:00:00, in the local zone.
      at: at > Date.now() ? new Date(at).toLocaleString('sv-SE').slice(0, -3) : '',
    }
  })
  const [start, setStart] = useState(was)
  const at = start.at.trim()
  const save = (): Promise<{ ok: boolean }> =>
    command('run.queue', {
      runId,
      after: start.after && start.after === was.after ? undefined : start.after,
      at: at && at === was.at ? undefined : at || null,
    })
  return (
    <ConfirmDialog title="When should it start?" confirm="Save" onConfirm={save} onClose={onClose}>
      <p>Its tasks wait until then, and start from the branch as it then is.</p>
      <StartFields
        repo={run.repo}
        runId={runId}
        start={start}
        onChange={(change) => setStart({ ...start, ...change })}
      />
    </ConfirmDialog>
  )
}
