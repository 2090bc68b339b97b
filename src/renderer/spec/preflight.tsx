import { useState, type ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import type { CheckView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { formatDuration } from '../format/time.ts'
import { COMMAND_LISTS, textOf } from '../new-run/command-lists.ts'
import { CheckOutputDialog } from '../run/check-output-dialog.tsx'
import { Findings } from '../ui/findings.tsx'
import { Section } from '../ui/section.tsx'
import { Glyph, StatusIcon } from '../ui/status.tsx'

const BASELINES = {
  running: { glyph: 'running', text: 'Being proved in a fresh worktree.' },
  passed: { glyph: 'done', text: 'The checks pass on the base commit.' },
  failed: { glyph: 'failed', text: 'The base commit fails before any change.' },
  'no-checks': { glyph: 'warning', text: 'No checks: work lands without being tested.' },
} as const

/** What the run started from, and what was known about it then. */
export function Preflight({ run }: { run: RunView }): ReactNode {
  const lists = COMMAND_LISTS.filter(({ key }) => textOf(run.commands, key) !== '')
  return (
    <aside
      aria-label="Preflight"
      tabIndex={0}
      className="flex flex-col gap-5 overflow-y-auto p-4 -outline-offset-2"
    >
      <Section title="Base">
        <Facts
          facts={[
            ['Repository', [run.repo]],
            ['Branch', [run.base.branch ?? 'detached HEAD']],
            ['Commit', [run.base.commit.slice(0, 12)]],
            ['Lands on', [run.branch]],
            ['Run', [run.id]],
          ]}
        />
      </Section>
      <Baseline baseline={run.baseline} />
      {lists.length > 0 && (
        <Section title="Commands, frozen for this run">
          <Facts facts={lists.map(({ key, label }) => [label, [textOf(run.commands, key)]])} />
        </Section>
      )}
      {run.preflight.length > 0 && (
        <Section title="Found at the start">
          <Findings findings={run.preflight} />
        </Section>
      )}
    </aside>
  )
}

function Facts({ facts }: { facts: [string, string[]][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[84px_minmax(0,1fr)] gap-x-2 gap-y-1.5 text-sm">
      {facts.map(([name, lines]) => (
        <div key={name} className="contents">
          <dt className="text-dim">{name}</dt>
          <dd className="font-mono whitespace-pre-wrap wrap-anywhere">
            {visible(lines.join('\n'))}
          </dd>
        </div>
      ))}
    </dl>
  )
}

function Baseline({ baseline }: Pick<RunView, 'baseline'>): ReactNode {
  const [openId, setOpenId] = useState<string | null>(null)
  const open = baseline.checks.find(({ id }) => id === openId)
  const { glyph, text } = BASELINES[baseline.state]
  return (
    <Section title="Before any change">
      <p className="flex items-center gap-2 text-sm">
        <Glyph name={glyph} />
        {text}
      </p>
      <ul className="divide-y overflow-hidden rounded-lg border bg-card empty:hidden">
        {baseline.checks.map(({ id, command, result, worker, startedAt, endedAt }, index) => (
          <li key={id}>
            <button
              type="button"
              title="Show the output"
              className="flex min-h-8 w-full items-center gap-2 px-2.5 py-1 text-sm -outline-offset-2 hover:bg-line/40"
              onClick={() => setOpenId(id)}
            >
              <StatusIcon status={result} />
              <span className="grid grow text-left">
                <code className="truncate">{visible(command)}</code>
                {worker && <span className="truncate text-xs text-dim">on {visible(worker)}</span>}
              </span>
              <span className="shrink-0 text-dim">
                {result}
                {isRepeat(baseline.checks, index) && ' again'}
                {endedAt !== null && ` · ${formatDuration(endedAt - startedAt)}`}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {open && (
        <CheckOutputDialog
          title={open.command}
          checkId={open.id}
          running={open.result === 'running'}
          onClose={() => setOpenId(null)}
        />
      )}
    </Section>
  )
}

/** A command that fails is run once more, to tell a flaky one from a broken one. */
function isRepeat(checks: CheckView[], index: number): boolean {
  const [previous, check] = [checks[index - 1], checks[index]]
  return previous?.command === check?.command && previous?.result === check?.result
}
