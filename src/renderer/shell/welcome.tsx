import type { ReactNode } from 'react'
import { ACTIONS } from '../../shared/actions.ts'
import { runAction } from '../actions/use-action.ts'
import { ProviderList } from '../providers/provider-list.tsx'
import { showDialog, useConsole } from '../state/store.ts'
import { Button } from '../ui/button.tsx'

const STEPS = [
  ['Write a spec', 'A planner reads your repository and drafts tasks that can run side by side.'],
  ['Review one plan', 'Edit it, constrain it or approve it. No agent writes anything before then.'],
  ['Get one branch', 'Work lands only when your checks pass. Your checkout is left alone.'],
]

/** The first start, and the window whenever there is no run to show. */
export function Welcome(): ReactNode {
  const scripted = useConsole((state) => state.scripted)
  const unusable = useConsole(({ providers }) =>
    providers.every(({ state }) => state === 'missing' || state === 'signed-out'),
  )
  return (
    <div className="flex h-full overflow-y-auto p-8">
      <div className="m-auto flex w-full max-w-150 flex-col gap-8">
        <h1 className="text-[24px] leading-8 font-semibold tracking-tight">
          Give it a spec, review one plan,
          <br />
          come back to one tested branch.
        </h1>
        <ol className="grid grid-cols-3 gap-5">
          {STEPS.map(([title, text]) => (
            <li key={title} className="border-t-2 pt-2.5">
              <p className="font-medium">{title}</p>
              <p className="mt-0.5 text-sm text-dim">{text}</p>
            </li>
          ))}
        </ol>
        <div className="flex flex-col gap-2">
          <ProviderList />
          <p className="text-sm text-dim">
            {unusable
              ? 'A run needs one of these, installed and signed in. The demo needs neither.'
              : 'One of these is enough. Downbeat starts your own CLI and never reads its tokens.'}
          </p>
        </div>
        <div className="flex items-center gap-2">
          <Button
            variant={unusable ? 'default' : 'primary'}
            shortcut={ACTIONS['run.new'].shortcut}
            onClick={() => showDialog('new-run')}
          >
            Start a run
          </Button>
          {!scripted && (
            <>
              <Button
                variant={unusable ? 'primary' : 'default'}
                onClick={() => runAction('demo.open')}
              >
                Watch the demo
              </Button>
              <span className="ml-1 text-sm text-dim">
                A whole run with a scripted agent. No account.
              </span>
            </>
          )}
        </div>
      </div>
    </div>
  )
}
