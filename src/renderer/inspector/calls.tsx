import { Copy } from 'lucide-react'
import type { ReactNode } from 'react'
import { PROVIDER_NAMES } from '../../shared/settings.ts'
import type { CallView, TaskView } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { formatTokens } from '../format/tokens.ts'
import { toast } from '../state/toasts.ts'
import { command } from '../state/use-command.ts'
import { useDraft } from '../state/use-draft.ts'
import { useQuery } from '../state/use-query.ts'
import { Transcript } from '../transcript/transcript.tsx'
import { Button } from '../ui/button.tsx'
import { Select } from '../ui/select.tsx'
import { Empty, ErrorState, Loading } from '../ui/states.tsx'

interface CallsProps {
  show: 'transcript' | 'prompt'
  runId: string
  task: TaskView
  calls: CallView[]
}

export const isReview = ({ label }: CallView): boolean => label === 'Review'

export const useChosenCall = (
  runId: string,
  taskId: string,
): ReturnType<typeof useDraft<string | null>> =>
  useDraft<string | null>(runId, `inspector.call.${taskId}`, null)

/** The transcript or the prompt of one of the task's calls: its author's newest, unless another is chosen. */
export function Calls({ show, runId, task, calls }: CallsProps): ReactNode {
  const [chosenId, choose] = useChosenCall(runId, task.id)
  const newest = calls.findLast((each) => !isReview(each)) ?? calls.at(-1)
  const call = calls.find(({ id }) => id === chosenId) ?? newest
  if (!call && task.status === 'landed') {
    const why = task.attempt === 0 ? 'The original run did this task.' : 'None was needed.'
    return <Empty title="No agent was called">{why}</Empty>
  }
  if (!call) {
    return <Empty title="No agent has started">The {show} appears here when one does.</Empty>
  }
  const retried = calls.some(({ attempt }) => attempt !== call.attempt)
  const choice = calls.length > 1 && (
    <Select
      aria-label="Call"
      className="shrink-0"
      options={calls.map(({ id, label }, at) => ({ value: id, label: `${at + 1}. ${label}` }))}
      value={call.id}
      onChange={(id) => choose(id === newest?.id ? undefined : id)}
    />
  )
  const caption = choice && (
    <p className="shrink-0 px-4 pb-1 text-xs text-dim">{describe(call, retried)}</p>
  )
  return show === 'transcript' ? (
    <Transcript call={call} toolbar={choice} caption={caption} />
  ) : (
    <Prompt call={call} toolbar={choice} />
  )
}

function describe(call: CallView, withAttempt: boolean): string {
  return [
    withAttempt && `Attempt ${call.attempt}`,
    call.model ?? PROVIDER_NAMES[call.provider],
    call.verdict ?? 'running',
    call.tokens > 0 && `${formatTokens(call.tokens)} tokens`,
  ]
    .filter(Boolean)
    .join(' · ')
}

function Prompt({ call, toolbar }: { call: CallView; toolbar: ReactNode }): ReactNode {
  const { data: text, error, refetch } = useQuery('call.prompt', { callId: call.id })
  const copy = async (): Promise<void> => {
    if (text && (await command('desktop.copy', { text })).ok) toast('The prompt is copied.')
  }
  return (
    <>
      <div className="flex shrink-0 items-center gap-2 px-4 pt-2.5 pb-1.5">
        {toolbar}
        <p className="min-w-0 flex-1 truncate text-sm text-dim">
          As sent to {PROVIDER_NAMES[call.provider]}
        </p>
        <Button
          size="icon"
          aria-label="Copy the prompt"
          disabled={!text}
          onClick={() => void copy()}
        >
          <Copy />
        </Button>
      </div>
      {error ? (
        <ErrorState message={error} onRetry={refetch} />
      ) : text === undefined ? (
        <Loading />
      ) : (
        <pre
          tabIndex={0}
          className="min-h-0 flex-1 overflow-y-auto px-4 py-1 font-mono text-xs whitespace-pre-wrap -outline-offset-2 wrap-anywhere"
        >
          {visible(text)}
        </pre>
      )}
    </>
  )
}
