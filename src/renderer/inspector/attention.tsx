import type { ReactNode } from 'react'
import type { RunView } from '../../shared/views/run.ts'
import type { Hold, TaskAction, TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { toast } from '../state/toasts.ts'
import { command, useCommand } from '../state/use-command.ts'
import { Button } from '../ui/button.tsx'
import { cx } from '../ui/cx.ts'
import { Markdown } from '../ui/markdown.tsx'
import { Sentence } from '../ui/sentence.tsx'
import { StatusIcon } from '../ui/status.tsx'
import { AllowCommands } from './allow-commands.tsx'
import { PermissionRequest } from './permission-request.tsx'

const TITLES: Record<Hold['kind'], string> = {
  question: 'The agent has a question',
  empty: 'The agent changed nothing',
  denied: 'The agent needs permission',
  permission: 'The agent asks for permission',
  weakened: 'Tests or checks were weakened',
  hazard: 'This may not be safe to land',
  unfinished: 'The agent has not finished',
  unmet: 'The task is not shown to be done',
  stopped: 'You stopped this task',
  'taken-over': 'You have taken over',
}

interface AttentionProps {
  run: RunView
  task: TaskView
}

/** Why the task is not moving, with the action that answers that reason. */
export function Attention({ run, task }: AttentionProps): ReactNode {
  const { hold, why, status } = task
  const target = { runId: run.id, taskId: task.id }
  if (!hold && status !== 'failed') {
    return (
      why && (
        <p className="mx-4 mb-1 flex shrink-0 gap-1.5 text-sm text-dim wrap-anywhere">
          <StatusIcon status={status} className="mt-0.5" />
          <span className="line-clamp-4">
            <Sentence text={why} />
          </span>
        </p>
      )
    )
  }
  const request = hold?.request
  const title = hold ? TITLES[hold.kind] : 'The task failed'
  const { denials, actions } = task
  const answers = hold && <HoldActions target={target} hold={hold} actions={actions} />
  return (
    <section
      aria-label={title}
      className={cx(
        'mx-4 mb-1 flex shrink-0 flex-col gap-2 rounded-lg border px-3 py-2.5',
        hold ? 'border-waiting/50 bg-card' : 'border-failed/50 bg-card',
      )}
    >
      <h3 className="flex items-center gap-1.5 font-semibold">
        <StatusIcon status={status} />
        {request ? `The agent asks to ${request.action} this` : title}
      </h3>
      {request ? (
        <PermissionRequest key={request.id} target={target} request={request} />
      ) : (
        <>
          <div tabIndex={0} className="flex max-h-44 flex-col gap-2 overflow-y-auto wrap-anywhere">
            {hold ? (
              <Reasons hold={hold} listsItems={!actions.includes('allow')} />
            ) : (
              <Reason text={why ?? ''} />
            )}
          </div>
          {actions.includes('allow') ? (
            <AllowCommands key={denials.join()} target={target} denied={denials}>
              {answers}
            </AllowCommands>
          ) : (
            answers
          )}
        </>
      )}
    </section>
  )
}

const Reason = ({ text }: { text: string }): ReactNode => (
  <p className="whitespace-pre-wrap">
    <Sentence text={text} />
  </p>
)

function Reasons({ hold, listsItems }: { hold: Hold; listsItems: boolean }): ReactNode {
  const { kind, text, items } = hold
  if (kind === 'question') return <Markdown text={text} />
  if (kind === 'unfinished') return <Markdown text={items.join('\n\n')} />
  if (kind === 'unmet') {
    return (
      <ul className="flex list-disc flex-col gap-1 pl-4">
        {items.map((item, index) => (
          <li key={index}>
            <Sentence text={item} />
          </li>
        ))}
      </ul>
    )
  }
  return (
    <>
      <Reason text={text} />
      {listsItems && items.length > 0 && (
        <ul className="rounded-md border bg-card px-2 py-1.5 font-mono text-xs">
          {items.map((item, index) => (
            <li key={index}>{visible(item)}</li>
          ))}
        </ul>
      )}
    </>
  )
}

function HoldActions(props: {
  target: { runId: string; taskId: string }
  hold: Hold
  actions: TaskAction[]
}): ReactNode {
  const { target, hold, actions } = props
  const [accept, accepting] = useCommand('task.accept')
  const [retry, retrying] = useCommand('task.retry')
  const [handBack, handingBack] = useCommand('task.handBack')

  if (actions.includes('accept')) {
    // The likelier answer to work that is not done is to have it done.
    const isUndone = hold.kind === 'unfinished' || hold.kind === 'unmet'
    const label = ['empty', 'denied'].includes(hold.kind)
      ? 'Accept with no change'
      : 'Accept these changes'
    // Then these share a row with the button that allows.
    const canAllow = actions.includes('allow')
    return (
      <div className={canAllow ? 'contents *:px-2!' : 'flex justify-end gap-2'}>
        <Button
          variant={actions[0] === 'accept' && !isUndone ? 'primary' : 'default'}
          disabled={accepting}
          onClick={() => void accept(target)}
        >
          {isUndone ? 'Accept as it is' : label}
        </Button>
        {isUndone && (
          <Button
            variant={canAllow ? 'default' : 'primary'}
            disabled={retrying}
            onClick={() => void retry(target)}
          >
            Send it back
          </Button>
        )}
      </div>
    )
  }
  if (!actions.includes('handBack')) return null
  const [resume] = hold.items
  const copy = async (text: string): Promise<void> => {
    if ((await command('desktop.copy', { text })).ok) toast('Copied. Paste it into a terminal.')
  }
  return (
    <div className="flex justify-end gap-2">
      {resume && <Button onClick={() => void copy(resume)}>Copy command</Button>}
      <Button variant="primary" disabled={handingBack} onClick={() => void handBack(target)}>
        Hand back
      </Button>
    </div>
  )
}
