import { useState, type ReactNode } from 'react'
import type { RepositoryView } from '../../shared/views/repository.ts'
import { visible } from '../../shared/visible.ts'
import { Button } from '../ui/button.tsx'
import { Chip } from '../ui/chip.tsx'
import { Textarea } from '../ui/fields.tsx'
import { Findings } from '../ui/findings.tsx'
import { Section } from '../ui/section.tsx'
import { applyEdits, COMMAND_LISTS, type CommandEdits, textOf } from './command-lists.ts'
import { changeForm } from './form.ts'

const NO_CHECKS = {
  level: 'warning',
  text: 'No checks: work will land without being tested.',
} as const

interface CommandsEditorProps {
  repository: RepositoryView
  edits: CommandEdits
}

/** Every list that has entries is on show, since the conductor consents to all of them. */
export function CommandsEditor({ repository, edits }: CommandsEditorProps): ReactNode {
  const [all, setAll] = useState(false)
  const { root, commands, source } = repository
  const setEdits = (next: CommandEdits): void =>
    changeForm((form) => ({ commands: { ...form.commands, [root]: next } }))
  const lists = COMMAND_LISTS.filter(
    ({ key }) =>
      all || key === 'setup' || key === 'checks' || key in edits || textOf(commands, key) !== '',
  )
  const origin =
    Object.keys(edits).length > 0 ? (
      <button type="button" className="link h-4.5 text-xs" onClick={() => setEdits({})}>
        Undo my edits
      </button>
    ) : (
      <Chip>{source === 'proposed' ? 'proposed by Downbeat' : 'from downbeat.json'}</Chip>
    )

  return (
    <Section title="Commands, one to a line" aside={origin}>
      {lists.map(({ key, label, hint }) => (
        <div key={key} className="flex flex-col gap-1">
          <div className="flex justify-between gap-2 text-sm">
            <label htmlFor={`commands-${key}`}>{label}</label>
            <span className="truncate text-xs text-dim">{hint}</span>
          </div>
          <Textarea
            id={`commands-${key}`}
            placeholder="None"
            className="field-sizing-content py-1.5! font-mono text-sm"
            value={edits[key] ?? visible(textOf(commands, key))}
            onChange={(event) => setEdits({ ...edits, [key]: event.target.value })}
          />
        </div>
      ))}
      {applyEdits(commands, edits).checks.length === 0 && <Findings findings={[NO_CHECKS]} />}
      {lists.length < COMMAND_LISTS.length && (
        <Button variant="quiet" size="sm" className="-ml-2 self-start" onClick={() => setAll(true)}>
          More: quick checks, copied and protected files…
        </Button>
      )}
    </Section>
  )
}
