import { useState, type ReactNode } from 'react'
import type { Notice, RunView } from '../../shared/views/run.ts'
import { formatUntil } from '../format/time.ts'
import { openTask, selectTab, showDialog, type Tab } from '../state/store.ts'
import { command } from '../state/use-command.ts'
import { useNow } from '../state/use-now.ts'
import { Button } from '../ui/button.tsx'
import { cx } from '../ui/cx.ts'
import { deferred } from '../ui/deferred.tsx'
import { Sentence } from '../ui/sentence.tsx'
import { Glyph } from '../ui/status.tsx'
import type { RunDialogName } from './run-actions.ts'

const CheckOutputDialog = deferred(
  async () => (await import('./check-output-dialog.tsx')).CheckOutputDialog,
)

const FIRST_SHOWN = 2

interface NoticesProps {
  run: RunView
  ask: (dialog: RunDialogName) => void
}

export function Notices({ run, tab, ask }: NoticesProps & { tab: Tab }): ReactNode {
  const [all, setAll] = useState(false)
  // Report and Changes show the verdict beside Merge, and need the height.
  const notices = run.notices.filter(
    ({ id }) => id !== 'report' || (tab !== 'report' && tab !== 'changes'),
  )
  const more = notices.length - FIRST_SHOWN
  return (
    <div className="flex max-h-[32vh] flex-col gap-1.5 overflow-y-auto pb-1 empty:hidden">
      {notices.slice(0, all ? undefined : FIRST_SHOWN).map((notice) => (
        <Banner key={notice.id} notice={notice} run={run} ask={ask} />
      ))}
      {more > 0 && (
        <Button variant="quiet" size="sm" className="self-start" onClick={() => setAll(!all)}>
          {all ? 'Show fewer' : `Show ${more} more`}
        </Button>
      )}
    </div>
  )
}

function Banner({ notice, run, ask }: NoticesProps & { notice: Notice }): ReactNode {
  const { tone, title, detail, until, provider, taskId, checkId, actions } = notice
  const [busy, setBusy] = useState(false)
  const [showsOutput, setShowsOutput] = useState(false)
  const runId = run.id
  const handlers: Record<Notice['actions'][number]['kind'], () => unknown> = {
    resume: () => command('run.resume', { runId }),
    switch: () => provider && command('run.switchProvider', { runId, from: provider }),
    allow: () => command('run.allowBlocked', { runId }),
    'drop-checks': () => command('run.dropFailingChecks', { runId }),
    'check-here': () => command('run.configure', { runId, settings: { temporal: null } }),
    replan: () => ask('replan'),
    'keep-plan': () => command('run.keepPlan', { runId }),
    cancel: () => ask('cancel'),
    'open-task': () => taskId && openTask(taskId),
    fix: () => command('run.fix', { runId }),
    'start-now': () => command('run.startNow', { runId }),
    queue: () => ask('queue'),
    'raise-ceiling': () => ask('ceiling'),
    'open-report': () => selectTab('report'),
    'open-settings': () => showDialog('settings'),
  }
  const perform = async (kind: keyof typeof handlers): Promise<void> => {
    if (busy) return
    setBusy(true)
    await handlers[kind]()
    setBusy(false)
  }
  const [before = '', after] = detail.split('{until}')

  return (
    <div
      role="status"
      className={cx(
        'flex min-h-12 shrink-0 flex-wrap items-center justify-end gap-2 rounded-lg border py-2 pr-2.5 pl-3',
        tone === 'broken' ? 'border-failed/50 bg-failed/8' : 'border-waiting/50 bg-waiting/8',
      )}
    >
      <Glyph name={tone === 'broken' ? 'failed' : until && !taskId ? 'limited' : 'attention'} />
      <p className="max-h-24 min-w-0 grow basis-80 overflow-y-auto text-dim wrap-anywhere [&_code]:inline-block">
        <strong className="mr-1 font-semibold text-text">
          <Sentence text={title} />
        </strong>{' '}
        <Sentence text={before} />
        {after !== undefined && until !== null && <Countdown until={until} />}
        {after && <Sentence text={after} />}
      </p>
      <div className="flex gap-2">
        {checkId && <Button onClick={() => setShowsOutput(true)}>Show output</Button>}
        {actions.map(({ kind, label }, index) => (
          <Button
            key={kind}
            variant={index === actions.length - 1 ? 'primary' : 'default'}
            onClick={() => void perform(kind)}
          >
            {label}
          </Button>
        ))}
      </div>
      {showsOutput && checkId && (
        <CheckOutputDialog
          title={title.replaceAll('`', '')}
          checkId={checkId}
          onClose={() => setShowsOutput(false)}
        />
      )}
    </div>
  )
}

/** Counts minutes until the last two, then seconds, and stops at zero. */
function Countdown({ until }: { until: number }): ReactNode {
  const [pace, setPace] = useState<number | null>(1000)
  const now = useNow(pace)
  const wanted = until <= now ? null : until - now < 120_000 ? 1000 : 30_000
  if (wanted !== pace) setPace(wanted)
  return (
    <span role="timer" className="tabular-nums">
      {formatUntil(until, now)}
    </span>
  )
}
