import { useState, type ReactNode } from 'react'
import { command, useCommand } from '../state/use-command.ts'
import { Button } from '../ui/button.tsx'
import { Input, Textarea } from '../ui/fields.tsx'
import { bringBack } from './earlier-texts.ts'
import { changeForm, type Form } from './form.ts'
import { chooseFile, takeSpec } from './intake.ts'

export function SpecField({ form, repo }: { form: Form; repo: string }): ReactNode {
  const [asksIssue, setAsksIssue] = useState(form.issue !== '')
  const [fromIssue, reading] = useCommand('spec.fromIssue')

  const readFile = async (): Promise<void> => {
    const path = await chooseFile('spec')
    if (path) takeSpec(await command('spec.fromFile', { path }))
  }
  const readIssue = async (): Promise<void> => {
    const reply = await fromIssue({ repo, issue: form.issue.trim() })
    takeSpec(reply)
    if (!reply.ok) return
    changeForm({ issue: '' })
    setAsksIssue(false)
  }

  return (
    <div className="flex min-h-40 flex-1 flex-col gap-1.5">
      <div className="flex items-center gap-1.5">
        <label htmlFor="spec" className="caption grow">
          Spec
        </label>
        {form.replaced.length > 0 && (
          <Button variant="quiet" size="sm" onClick={() => changeForm(bringBack)}>
            Bring back the earlier text
          </Button>
        )}
        <Button size="sm" onClick={() => void readFile()}>
          From a file…
        </Button>
        <Button size="sm" aria-expanded={asksIssue} onClick={() => setAsksIssue(!asksIssue)}>
          From a GitHub issue…
        </Button>
      </div>
      {asksIssue && (
        <div className="flex gap-1.5">
          <Input
            autoFocus
            aria-label="Issue number or address"
            placeholder="Issue number or address, read through your gh"
            className="grow"
            value={form.issue}
            onChange={(event) => changeForm({ issue: event.target.value })}
            onKeyDown={(event) =>
              event.key === 'Enter' && !event.ctrlKey && !event.metaKey && void readIssue()
            }
          />
          <Button disabled={reading || !form.issue.trim()} onClick={() => void readIssue()}>
            {reading ? 'Reading…' : 'Read issue'}
          </Button>
        </div>
      )}
      <Textarea
        id="spec"
        data-autofocus={repo ? '' : undefined}
        className="min-h-0 flex-1 leading-relaxed"
        placeholder="What should be built, and how will you know that it works? Type it, paste it, or drop a file."
        value={form.spec}
        onChange={(event) => changeForm({ spec: event.target.value })}
      />
    </div>
  )
}
