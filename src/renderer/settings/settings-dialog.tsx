import { Fragment, type ReactNode } from 'react'
import {
  PROVIDER_NAMES,
  providerSchema,
  settingsSchema,
  type ProviderId,
  type Settings,
} from '../../shared/settings.ts'
import { ProviderList } from '../providers/provider-list.tsx'
import { useConsole } from '../state/store.ts'
import { command } from '../state/use-command.ts'
import { PagedDialog } from './paged-dialog.tsx'
import { ChoiceRow, NumberRow, TextRow, ToggleRow } from './rows.tsx'
import { runPages } from './run-pages.tsx'
import { useEdits, type Bind } from './use-edits.ts'

const { shape } = settingsSchema

const THEMES = [
  { value: 'system', label: 'The system’s' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const

export function SettingsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const settings = useConsole((state) => state.settings)
  const bind = useEdits(settings, (patch) => command('settings.update', { patch }))
  const defaults = runPages(
    useEdits(settings.run, (run) => command('settings.update', { patch: { run } })),
  )
  return (
    <PagedDialog
      title="Settings"
      pages={{
        Providers: <ProvidersPage bind={bind} />,
        ...defaults,
        Console: <ConsolePage bind={bind} />,
      }}
      note={(page) =>
        page in defaults
          ? 'New runs start with these. A run that exists has its own, in its menu.'
          : 'Changes are saved at once, and apply to all runs.'
      }
      onClose={onClose}
    />
  )
}

function ProvidersPage({ bind }: { bind: Bind<Settings> }): ReactNode {
  const { value: billing, onChange } = bind('billing')
  const allowance = (provider: ProviderId, key: keyof Settings['billing'][ProviderId]) => ({
    value: billing[provider][key],
    onChange: (allowed: boolean) =>
      onChange({ ...billing, [provider]: { ...billing[provider], [key]: allowed } }),
  })
  return (
    <>
      <div className="pt-3 pb-1">
        <ProviderList />
      </div>
      {providerSchema.options.map((provider) => (
        <Fragment key={provider}>
          <ToggleRow
            label={`Let an API key or another backend pay for ${PROVIDER_NAMES[provider]}`}
            hint="Billed by use. While this is off, Downbeat stops rather than let one pay."
            {...allowance(provider, 'allowApiKey')}
          />
          <ToggleRow
            label={`Let ${PROVIDER_NAMES[provider]} go into paid overage`}
            {...allowance(provider, 'allowOverage')}
          />
        </Fragment>
      ))}
      <ToggleRow
        label="Resume when a limit resets"
        hint="Without this, a run waits for Resume now."
        {...bind('autoResume')}
      />
      <NumberRow
        label="Percent of quota to leave for me"
        hint="No new task starts on a provider with less than this left."
        schema={shape.reservePercent}
        {...bind('reservePercent')}
      />
    </>
  )
}

function ConsolePage({ bind }: { bind: Bind<Settings> }): ReactNode {
  return (
    <>
      <ChoiceRow label="Theme" options={THEMES} {...bind('theme')} />
      <NumberRow
        label="Agents at once, in all runs"
        hint="The oldest run is served first."
        schema={shape.maxAgents}
        {...bind('maxAgents')}
      />
      <NumberRow
        label="Checks at once, in all runs"
        hint="Leave it at 1 if your tests share a database or a port."
        schema={shape.maxChecks}
        {...bind('maxChecks')}
      />
      <ToggleRow
        label="Notifications"
        hint="When a run needs you, fails or finishes."
        {...bind('notifications')}
      />
      <TextRow
        label="Notify command"
        hint="Runs when a run ends or needs you, with JSON on its stdin."
        placeholder="None"
        {...bind('notifyCommand')}
      />
      <ToggleRow
        label="Keep the machine awake while runs work or are queued"
        {...bind('keepAwake')}
      />
      <TextRow
        label="Editor"
        hint="The program that opens a worktree, such as code or zed."
        placeholder="The file manager"
        {...bind('editor')}
      />
    </>
  )
}
