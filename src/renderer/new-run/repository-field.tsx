import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import { visible } from '../../shared/visible.ts'
import { command } from '../state/use-command.ts'
import { Button } from '../ui/button.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { changeForm } from './form.ts'

function setRepo(repo: string): void {
  changeForm({ repo, base: null })
}

async function chooseFolder(): Promise<void> {
  const reply = await command('desktop.chooseFolder', {})
  if (reply.ok && reply.value) setRepo(reply.value)
}

export function RepositoryField({ repo, recent }: { repo: string; recent: string[] }): ReactNode {
  return (
    <div className="flex items-end gap-1.5">
      <Field label="Repository" className="grow">
        <Input
          data-autofocus={repo ? undefined : ''}
          placeholder="The path of a git repository"
          className="font-mono text-sm"
          value={repo}
          onChange={(event) => setRepo(event.target.value)}
        />
      </Field>
      {recent.length > 0 && (
        <Menu
          trigger={
            <Button aria-label="Recent repositories">
              <History />
              Recent
            </Button>
          }
        >
          {recent.map((path) => (
            <MenuItem key={path} onClick={() => setRepo(path)}>
              <span className="truncate font-mono text-sm">{visible(path)}</span>
            </MenuItem>
          ))}
        </Menu>
      )}
      <Button aria-label="Choose a folder" onClick={() => void chooseFolder()}>
        Choose…
      </Button>
    </div>
  )
}
