import { Maximize2 } from 'lucide-react'
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { type CheckView, failedAsItShould } from '../../shared/views/task.ts'
import { visible } from '../../shared/visible.ts'
import { formatDuration } from '../format/time.ts'
import { CheckOutputDialog } from '../run/check-output-dialog.tsx'
import { useNow } from '../state/use-now.ts'
import { useQuery } from '../state/use-query.ts'
import { Fold, Output } from '../transcript/fold.tsx'
import { Button } from '../ui/button.tsx'
import { Empty } from '../ui/states.tsx'
import { StatusIcon } from '../ui/status.tsx'

const STAGES: Record<CheckView['stage'], string> = {
  setup: 'set-up',
  teardown: 'teardown',
  base: 'on the base',
  task: 'gate',
  tests: 'its tests',
  without: 'old code',
  original: 'old tests',
  landing: 'landing',
  head: 'on the branch',
  delivery: 'delivery',
}

export function Checks(props: { checks: CheckView[]; hasChecks: boolean }): ReactNode {
  const { checks, hasChecks } = props
  const [chosenId, choose] = useState<string | null>()
  if (checks.length === 0) {
    return hasChecks ? (
      <Empty title="No check has run yet">They run when the agent has finished.</Empty>
    ) : (
      <Empty title="This run has no checks">Tasks land without being tested.</Empty>
    )
  }
  const telling =
    checks.findLast((check) => check.result !== 'passed' && !failedAsItShould(check)) ??
    checks.at(-1)
  const openId = chosenId === undefined ? telling?.id : chosenId
  return (
    <ul aria-label="Checks" className="min-h-0 flex-1 overflow-y-auto px-4 py-2.5">
      {checks.map((check) => (
        <li key={check.id}>
          <Fold
            icon={<ResultIcon check={check} />}
            title={
              <span className="flex items-baseline gap-2 text-sm">
                <span className="truncate font-mono">{visible(check.command)}</span>
                {check.worker && (
                  <span title={check.worker} className="max-w-3/5 shrink-0 truncate text-dim">
                    on {visible(check.worker)}
                  </span>
                )}
              </span>
            }
            aside={`${STAGES[check.stage]} · ${outcomeOf(check)}`}
            open={check.id === openId}
            onToggle={() => choose(check.id === openId ? null : check.id)}
          >
            <CheckOutput check={check} />
          </Fold>
        </li>
      ))}
    </ul>
  )
}

function ResultIcon({ check }: { check: CheckView }): ReactNode {
  if (failedAsItShould(check)) return <StatusIcon status="passed" label="failed, as it should" />
  const showsNothing = check.stage === 'without' && check.result === 'passed'
  return <StatusIcon status={showsNothing ? 'partial' : check.result} label={check.result} />
}

function outcomeOf(check: CheckView): string {
  const { stage, result, startedAt, endedAt } = check
  if (failedAsItShould(check)) return 'fails'
  if (stage === 'without' && result === 'passed') return 'passes'
  const plain = result === 'passed' || result === 'failed'
  return plain && endedAt !== null ? formatDuration(endedAt - startedAt) : result.replace('-', ' ')
}

function CheckOutput({ check }: { check: CheckView }): ReactNode {
  const running = check.result === 'running'
  const now = useNow(running ? 1000 : null)
  const { data, error } = useQuery('check.output', { checkId: check.id }, running ? now : null)
  const box = useRef<HTMLPreElement>(null)
  const atEnd = useRef(true)
  // A failure is explained at the end of the output, so that is where the box opens and stays.
  useLayoutEffect(() => {
    if (data && atEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight })
  }, [data])
  const [enlarged, setEnlarged] = useState(false)
  return (
    <div className="relative">
      <Output
        ref={box}
        text={error ?? data ?? 'Loading…'}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          atEnd.current = scrollHeight - scrollTop - clientHeight < 8
        }}
      />
      <Button
        size="icon-sm"
        aria-label="Enlarge the output"
        className="absolute top-1.5 right-3"
        onClick={() => setEnlarged(true)}
      >
        <Maximize2 />
      </Button>
      {enlarged && (
        <CheckOutputDialog
          title={check.command}
          checkId={check.id}
          running={running}
          onClose={() => setEnlarged(false)}
        />
      )}
    </div>
  )
}
