import { SlidersHorizontal } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { PROVIDER_NAMES, splitAgent, type RunSettings } from '../../shared/settings.ts'
import { count } from '../../shared/wording.ts'
import { RunSettingsDialog } from '../settings/run-settings-dialog.tsx'
import { useConsole } from '../state/store.ts'
import { useQuery } from '../state/use-query.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Checkbox } from '../ui/fields.tsx'
import { Problem } from '../ui/problem.tsx'
import { changeForm, useForm, type Form } from './form.ts'
import { PlanSource } from './plan-source.tsx'
import { RepositoryField } from './repository-field.tsx'
import { RepositoryPanel } from './repository-panel.tsx'
import { SpecField } from './spec-field.tsx'
import { useNewRun } from './use-new-run.ts'

export function NewRunDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useForm()
  const recent = useQuery('repo.recent', {})
  if (!form || recent.loading) return null
  return <NewRun form={form} recent={recent.data ?? []} onClose={onClose} />
}

function NewRun({
  form,
  recent,
  onClose,
}: {
  form: Form
  recent: string[]
  onClose: () => void
}): ReactNode {
  const typed = form.repo ?? recent[0] ?? ''
  const { inspected, brought, preflight, conversion, consent, problem, starting, start } =
    useNewRun(form, typed.trim())
  const footer = (
    <>
      <SettingsButton changed={form.settings} />
      <div className="min-w-0 grow px-2">{problem && <Problem message={problem} />}</div>
      {consent && (
        <Checkbox label="Allow these commands to run here" className="mr-2 shrink-0" {...consent} />
      )}
      <Button variant="primary" shortcut="CmdOrCtrl+Enter" onClick={start}>
        {starting ? 'Starting…' : 'Start run'}
      </Button>
    </>
  )
  return (
    <Dialog title="New run" size="lg" bare footer={footer} onClose={onClose} onSubmit={start}>
      <div className="grid h-140 min-h-0 grid-cols-[minmax(0,1fr)_360px] border-t">
        <div className="flex flex-col gap-4 overflow-y-auto px-5 py-4">
          <RepositoryField repo={typed} recent={recent} />
          <SpecField form={form} repo={typed.trim()} />
          <PlanSource form={form} brought={brought} conversion={conversion} />
        </div>
        <div className="overflow-y-auto border-l bg-bg">
          <RepositoryPanel form={form} inspected={inspected} preflight={preflight} />
        </div>
      </div>
    </Dialog>
  )
}

function summarise({ agent, agents, permissions, requireReview }: RunSettings): string {
  const { provider, model } = splitAgent(agent)
  const risks = [permissions === 'full' && 'full access', !requireReview && 'no review']
  return [model ?? PROVIDER_NAMES[provider], count(agents, 'agent'), ...risks]
    .filter(Boolean)
    .join(' · ')
}

function SettingsButton({ changed }: { changed: Partial<RunSettings> }): ReactNode {
  const settings = { ...useConsole((state) => state.settings.run), ...changed }
  const [open, setOpen] = useState(false)
  const save = (patch: Partial<RunSettings>): Promise<{ ok: boolean }> => {
    changeForm((form) => ({ settings: { ...form.settings, ...patch } }))
    return Promise.resolve({ ok: true })
  }
  return (
    <>
      <Button title="Settings for this run" onClick={() => setOpen(true)}>
        <SlidersHorizontal />
        <span className="sr-only">Settings for this run:</span>
        <span className="max-w-64 truncate">{summarise(settings)}</span>
      </Button>
      {open && (
        <RunSettingsDialog
          note="These apply to the new run only."
          settings={settings}
          save={save}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  )
}
