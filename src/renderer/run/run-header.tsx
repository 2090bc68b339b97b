import { Ellipsis } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { ACTIONS } from '../../shared/actions.ts'
import type { RunView } from '../../shared/views/run.ts'
import { rolesInWords } from '../../shared/views/tokens.ts'
import { visible } from '../../shared/visible.ts'
import { useAction } from '../actions/use-action.ts'
import { formatTokens } from '../format/tokens.ts'
import { useConsole, type Tab } from '../state/store.ts'
import { Button } from '../ui/button.tsx'
import { Chip } from '../ui/chip.tsx'
import { Menu, MenuItem, MenuSeparator } from '../ui/menu.tsx'
import { Tooltip } from '../ui/tooltip.tsx'
import { runActions, type MenuEntry, type RunDialogName } from './run-actions.ts'

interface RunHeaderProps {
  run: RunView
  tab: Tab
  ask: (dialog: RunDialogName) => void
}

export function RunHeader({ run, tab, ask }: RunHeaderProps): ReactNode {
  const scripted = useConsole((state) => state.scripted)
  const groups = runActions(run, tab, ask)
  const paused =
    run.status === 'paused' || (!run.offers.includes('pause') && run.delivery?.state === 'working')
  const toggle = groups.flat().find(({ id }) => id === (paused ? 'run.resume' : 'run.pause'))
  const title = visible(run.title)
  const route = visible(
    `${run.repoName} · ${run.base.branch ?? run.base.commit.slice(0, 7)} → ${run.branch}`,
  )

  return (
    <header className="flex items-center gap-2">
      <h1 className="min-w-0 truncate text-lg font-semibold" title={title}>
        {title}
      </h1>
      <span className="min-w-24 flex-1 truncate pt-0.5 font-mono text-sm text-dim" title={route}>
        {route}
      </span>
      {scripted && (
        <Tooltip tip="No model is called: the agents follow a script. Git and the checks are real.">
          <Chip tone="accent">Scripted demo</Chip>
        </Tooltip>
      )}
      {run.commands.checks.length === 0 && (
        <Tooltip tip="Work lands without being tested.">
          <Chip tone="waiting">No checks</Chip>
        </Tooltip>
      )}
      {run.first && (
        <Tooltip tip="This run gets free agents before the others.">
          <Chip>Runs first</Chip>
        </Tooltip>
      )}
      {run.fork && (
        <Tooltip tip={`Forked from ${visible(run.fork.of.title)}. Click to compare the two.`}>
          <button type="button" className="flex shrink-0 rounded" onClick={() => ask('compare')}>
            <Chip>Fork before wave {run.fork.wave + 1}</Chip>
          </button>
        </Tooltip>
      )}
      {run.archived && <Chip>Archived</Chip>}
      {run.tokens > 0 && (
        <Tooltip tip={`By role: ${rolesInWords(run.tokensByRole, formatTokens)}`}>
          <span className="px-1 text-sm whitespace-nowrap text-dim tabular-nums">
            {formatTokens(run.tokens)}
            {run.settings.maxTokens !== null && ` of ${formatTokens(run.settings.maxTokens)}`}{' '}
            tokens
          </span>
        </Tooltip>
      )}
      {toggle && <Button onClick={toggle.perform}>{paused ? 'Resume' : 'Pause'}</Button>}
      <Menu
        trigger={
          <Button size="icon" aria-label="Run menu">
            <Ellipsis />
          </Button>
        }
      >
        {groups.map((group, index) => (
          <Fragment key={index}>
            {index > 0 && <MenuSeparator />}
            {group.map(({ id, perform }) => (
              <MenuItem
                key={id}
                danger={id === 'run.cancel' || id === 'run.delete'}
                onClick={perform}
              >
                {ACTIONS[id].label}
              </MenuItem>
            ))}
          </Fragment>
        ))}
      </Menu>
      {groups.flat().map((action) => (
        <Offer key={action.id} {...action} />
      ))}
    </header>
  )
}

function Offer({ id, perform }: MenuEntry): null {
  useAction(id, perform)
  return null
}
