import type { ReactNode } from 'react'
import type { RunSettings } from '../../shared/settings.ts'
import { PagedDialog } from './paged-dialog.tsx'
import { runPages } from './run-pages.tsx'
import { useEdits, type Save } from './use-edits.ts'

interface RunSettingsDialogProps {
  settings: RunSettings
  save: Save<RunSettings>
  fixed?: readonly (keyof RunSettings)[]
  note: string
  onClose: () => void
}

export function RunSettingsDialog({
  settings,
  save,
  fixed,
  note,
  onClose,
}: RunSettingsDialogProps): ReactNode {
  const bind = useEdits(settings, save, fixed)
  return (
    <PagedDialog
      title="Settings for this run"
      pages={runPages(bind)}
      note={() => note}
      onClose={onClose}
    />
  )
}
