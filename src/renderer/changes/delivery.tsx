import { Ellipsis } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { describeOutlook } from '../../shared/views/outlook.ts'
import { hasEnded, type Delivery as Outcome, type RunView } from '../../shared/views/run.ts'
import { visible } from '../../shared/visible.ts'
import { count } from '../../shared/wording.ts'
import { runAction } from '../actions/use-action.ts'
import { PullRequestLine } from '../pull-request/pull-request-line.tsx'
import { CheckOutputDialog } from '../run/check-output-dialog.tsx'
import { toast } from '../state/toasts.ts'
import { command, useCommand } from '../state/use-command.ts'
import { Button } from '../ui/button.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/menu.tsx'
import { Sentence } from '../ui/sentence.tsx'
import { Glyph, type GlyphName } from '../ui/status.tsx'
import { CommitMessage } from './commit-message.tsx'
import { deliveryState } from './delivery-state.ts'

const GLYPHS: Record<Outcome['state'], GlyphName> = {
  working: 'running',
  delivered: 'done',
  refused: 'warning',
}

const DOING: Record<Outcome['method'], string> = {
  merge: 'Merging. The checks run again if the base has moved.',
  squash: 'Squashing. The checks run again if the base has moved.',
  'pull-request': 'Pushing the branch and opening a pull request.',
}

/** The ways from the run's branch to the base, and how the last attempt went. */
export function Delivery({ run }: { run: RunView }): ReactNode {
  const { base, outlook, pullRequest } = run
  const [send, sending] = useCommand('run.deliver')
  const [showsOutput, setShowsOutput] = useState(false)
  const { current, merged, target } = deliveryState(run)
  const idle = run.offers.includes('deliver') && !merged && !sending
  const ready = !merged && (run.offers.includes('deliver') || current?.state === 'working')
  const deliver = (method: Outcome['method']) => (): void => void send({ runId: run.id, method })
  const update = (): void => void command('run.updateFromBase', { runId: run.id })
  const retarget = (): void => void runAction('run.retarget')
  const isAimless = target === null || outlook?.state === 'missing'
  const needsUpdate =
    current?.needsUpdate ??
    (Boolean(outlook?.conflicts.length) && run.offers.includes('updateFromBase'))

  const copyBranch = async (): Promise<void> => {
    if ((await command('desktop.copy', { text: run.branch })).ok)
      toast('The branch’s name is copied.')
  }
  return (
    <>
      {pullRequest && <PullRequestLine run={run} view={pullRequest} />}
      <div role="status" className="max-h-32 overflow-y-auto text-sm wrap-anywhere">
        {current?.url ? null : current ? (
          <p className="flex gap-1.5">
            <Glyph name={GLYPHS[current.state]} className="mt-0.5" />
            <span className="whitespace-pre-wrap">
              {current.state === 'working' ? (
                current.message || DOING[current.method]
              ) : (
                <Sentence text={current.message} />
              )}
            </span>
            {current.state === 'working' && run.offers.includes('pause') && (
              <Button
                size="sm"
                className="ml-auto"
                onClick={() => void command('run.pause', { runId: run.id })}
              >
                Stop
              </Button>
            )}
          </p>
        ) : (
          <p className="text-dim">{standingOf(run)}</p>
        )}
      </div>
      {current?.checkId && (
        <Button size="sm" className="self-start" onClick={() => setShowsOutput(true)}>
          Show output
        </Button>
      )}
      {showsOutput && current?.checkId && (
        <CheckOutputDialog
          title="The check that failed"
          checkId={current.checkId}
          onClose={() => setShowsOutput(false)}
        />
      )}
      {idle && outlook && (
        <p className="text-sm wrap-anywhere">{visible(describeOutlook(outlook, base.branch))}</p>
      )}
      {idle && isAimless && <Button onClick={retarget}>Change the target…</Button>}
      {ready && !isAimless && <CommitMessage run={run} disabled={!idle} />}
      {ready && !isAimless && (
        <div className="flex gap-1.5">
          <Button
            variant={run.outcome?.fixes ? 'default' : 'primary'}
            className="min-w-0 flex-1"
            disabled={!idle}
            onClick={needsUpdate ? update : deliver('merge')}
          >
            <span className="truncate">
              {needsUpdate ? 'Update from base' : `Merge into ${target}`}
            </span>
          </Button>
          <Button disabled={!idle} onClick={deliver('pull-request')}>
            {pullRequest?.state === 'open' ? 'Push' : 'Pull request'}
          </Button>
          <Menu
            trigger={
              <Button size="icon" aria-label="More ways to deliver" disabled={!idle}>
                <Ellipsis />
              </Button>
            }
          >
            <MenuItem onClick={deliver('squash')}>Squash into {target}</MenuItem>
            {needsUpdate ? (
              <MenuItem onClick={deliver('merge')}>Merge into {target}</MenuItem>
            ) : (
              <MenuItem onClick={update}>Update from base</MenuItem>
            )}
            <MenuSeparator />
            <MenuItem onClick={retarget}>Change the target…</MenuItem>
            <MenuItem onClick={() => void copyBranch()}>Copy the branch’s name</MenuItem>
          </Menu>
        </div>
      )}
    </>
  )
}

function standingOf(run: RunView): string {
  if (!hasEnded(run.status)) return 'You can merge or open a pull request when the run has ended.'
  if (run.head === run.base.commit) return 'No change has landed, so there is nothing to deliver.'
  if (run.base.branch === null) {
    return `The run started from no branch, so there is none to merge into. Its work is on ${run.branch}.`
  }
  const tested =
    run.commands.checks.length > 0
      ? 'All that landed has passed the checks.'
      : 'This run has no checks.'
  const missing = run.tasks.filter(
    ({ status, undoes }) => status !== 'landed' && undoes.length === 0,
  )
  const undone = missing.filter((task) => task.undone).length
  return [
    missing.length > undone && `${count(missing.length - undone, 'task')} did not land.`,
    undone > 0 && `${count(undone, 'task was', 'tasks were')} undone.`,
    tested,
  ]
    .filter(Boolean)
    .join(' ')
}
