import type { ActionId } from '../../shared/actions.ts'
import type { Delivery, RunAction, RunView } from '../../shared/views/run.ts'
import { deliveryState } from '../changes/delivery-state.ts'
import { selectTab, type Tab } from '../state/store.ts'
import { toast } from '../state/toasts.ts'
import { command } from '../state/use-command.ts'

export type RunDialogName =
  | 'cancel'
  | 'replan'
  | 'queue'
  | 'retarget'
  | 'ceiling'
  | 'fork'
  | 'compare'
  | 'settings'
  | 'delete'

export interface MenuEntry {
  id: ActionId
  perform: () => unknown
}

/** What the run offers, in the groups of its menu. */
export function runActions(
  run: RunView,
  tab: Tab,
  ask: (dialog: RunDialogName) => void,
): MenuEntry[][] {
  const { id: runId, offers, first, archived } = run
  const offered = (action: RunAction, perform: MenuEntry['perform'], id: ActionId): MenuEntry[] =>
    offers.includes(action) ? [{ id, perform }] : []
  const direct = (
    action:
      'pause' | 'resume' | 'startNow' | 'keepPlan' | 'stopRefining' | 'updateFromBase' | 'follow',
  ): MenuEntry[] => offered(action, () => command(`run.${action}`, { runId }), `run.${action}`)
  const confirmed = (action: RunAction & RunDialogName): MenuEntry[] =>
    offered(action, () => ask(action), `run.${action}`)
  const { merged, target } = deliveryState(run)
  const delivers = (method: Delivery['method'], id: ActionId): MenuEntry[] =>
    merged || target === null ? [] : offered('deliver', () => deliver(runId, method, tab), id)

  const groups: MenuEntry[][][] = [
    [
      direct('pause'),
      direct('resume'),
      direct('startNow'),
      confirmed('queue'),
      offered(
        'first',
        () => command('run.first', { runId, first: !first }),
        first ? 'run.inTurn' : 'run.first',
      ),
      confirmed('replan'),
      direct('keepPlan'),
      direct('stopRefining'),
      direct('updateFromBase'),
      direct('follow'),
      run.pullRequest?.following
        ? [{ id: 'run.unfollow', perform: () => command('run.unfollow', { runId }) }]
        : [],
    ],
    [
      delivers('merge', 'changes.merge'),
      delivers('squash', 'changes.squash'),
      delivers('pull-request', 'changes.pullRequest'),
      confirmed('retarget'),
    ],
    run.approvedAt === null
      ? []
      : [
          [
            { id: 'run.fork', perform: () => ask('fork') },
            { id: 'run.compare', perform: () => ask('compare') },
          ],
        ],
    [
      [{ id: 'run.settings', perform: () => ask('settings') }],
      [{ id: 'run.export', perform: () => exportRecord(runId) }],
      offered(
        'archive',
        () => command('run.archive', { runId, archived: !archived }),
        archived ? 'run.unarchive' : 'run.archive',
      ),
    ],
    [confirmed('cancel'), confirmed('delete')],
  ]
  return groups.map((group) => group.flat()).filter((group) => group.length > 0)
}

/** Only Changes and Report show how it goes. */
function deliver(runId: string, method: Delivery['method'], tab: Tab): Promise<unknown> {
  if (tab !== 'report') selectTab('changes')
  return command('run.deliver', { runId, method })
}

async function exportRecord(runId: string): Promise<void> {
  const record = await command('run.export', { runId })
  if (!record.ok) return
  const saved = await command('desktop.saveFile', { name: `${runId}.jsonl`, content: record.value })
  if (saved.ok && saved.value) toast(`Saved ${saved.value}`)
}
