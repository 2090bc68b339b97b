import type { TaskDetail, TaskView } from '../../../shared/views/task.ts'
import { showEvidence } from './evidence.ts'
import { showChecks, showTokens, showTrouble } from './run.ts'
import { showStatus } from './status.ts'
import { bullets, type Line, paragraph, section, styled, table } from './text.ts'

const outputLines = 30

export function showTask(view: TaskView, detail: TaskDetail, log: string | null): Line[] {
  const undeclared = new Set(view.undeclared)
  const isInherited = view.attempt === 0 && view.status === 'landed'
  const when = isInherited ? 'in the run that this is a fork of' : `attempt ${view.attempt}`
  return [
    [styled('bold', view.title)],
    ...table(
      [
        ['Status', showStatus(view.status, view.label)],
        ['Agent', `${view.agent}, ${when}`],
        ['Tokens', showTokens(view)],
        ...(detail.worktree === null ? [] : [['Worktree', detail.worktree]]),
        ...(log === null ? [] : [['Log', log]]),
      ],
      '  ',
    ),
    ...section('Description', paragraph(detail.task.description, '  ')),
    ...showEvidence(view.evidence),
    ...section("The agent's summary", paragraph(detail.summary, '  ')),
    ...section(
      'Files',
      bullets(view.files.map((file) => (undeclared.has(file) ? `${file} (not declared)` : file))),
    ),
    ...section('Denied commands', bullets(view.denials)),
    ...section('Refused tools', bullets(view.refusals)),
    ...section('Checks', showChecks(detail.checks)),
    ...(view.hold !== null || view.status === 'failed'
      ? showTrouble(view)
      : section('Why', paragraph(view.why ?? '', '  '))),
  ]
}

/** The end of a command's output, which is where it says why it failed. */
export function showOutput(output: string): Line[] {
  const lines = output.trim() === '' ? [] : output.trimEnd().split(/\r?\n/).slice(-outputLines)
  return section(
    'The end of its output',
    lines.map((line) => `  ${line.slice(0, 500)}`),
  )
}
