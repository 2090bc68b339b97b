import { useState, type ReactNode } from 'react'
import { prefixesToAllow } from '../../shared/prefixes-to-allow.ts'
import { parseOpening } from '../../shared/sandbox.ts'
import { visible } from '../../shared/visible.ts'
import { useCommand } from '../state/use-command.ts'
import { Button } from '../ui/button.tsx'
import { Field, Textarea } from '../ui/fields.tsx'

interface AllowCommandsProps {
  target: { runId: string; taskId: string }
  denied: string[]
  /** Other answers, which share the row of its button. */
  children?: ReactNode
}

/** The refused commands, which the conductor may shorten or strike out before allowing them. */
export function AllowCommands({ target, denied, children }: AllowCommandsProps): ReactNode {
  const [text, setText] = useState(prefixesToAllow(denied).map(visible).join('\n'))
  const [allow, allowing] = useCommand('task.allow')
  const commands = text.split('\n').filter((line) => line.trim())
  return (
    <>
      <Field
        label={
          denied.some(parseOpening)
            ? 'Folders and hosts to allow in this run'
            : 'Command prefixes to allow in this run'
        }
        className="shrink-0"
      >
        <Textarea
          className="field-sizing-content max-h-20 font-mono text-xs"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <div className="flex flex-wrap justify-end gap-1.5 *:px-2!">
        {children}
        <Button
          variant="primary"
          disabled={allowing || commands.length === 0}
          onClick={() => void allow({ ...target, commands })}
        >
          Allow and retry
        </Button>
      </div>
    </>
  )
}
