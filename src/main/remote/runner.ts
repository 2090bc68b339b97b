import { randomBytes } from 'node:crypto'
import { isConfined } from '../../shared/settings.ts'
import { whileWanted } from '../capacity/halts.ts'
import { onWorkers } from '../checks/cache.ts'
import { isUnwanted } from '../checks/is-unwanted.ts'
import { unpackTree } from '../git/pack-tree.ts'
import type { Control } from '../process/control.ts'
import type { Asker, CheckRequest, CheckResult, CheckRunner } from '../store/check-runner.ts'
import { recordEvent } from '../store/history.ts'
import type { Tools } from '../store/tools.ts'
import { carryOut } from './dispatch.ts'
import { withdraw } from './withdraw.ts'

/** `moved`: the run's checks go elsewhere now. `here`: no worker can answer this one. */
type Ending = CheckResult | { kind: 'moved' } | { kind: 'here' }

/** A dispatch that outlived a restart. Whoever asks for it may halt it. */
interface Resumed {
  askers: Control[]
  ending: Promise<Ending>
}

/** Runs checks on workers for a run that names a Temporal server, and otherwise through `local`. */
export function withWorkers(
  tools: Tools<'store' | 'home' | 'env'>,
  local: CheckRunner,
): CheckRunner {
  const { store } = tools
  const running = new Map<string, Promise<CheckResult>>()
  const resumed = new Map<string, Resumed>()
  const widths = new Map<string, number>()
  /** Dispatches whose refs could not be removed, and which nothing is trying now. */
  const stranded = new Set<string>()

  /** A remote that has let go of one dispatch's refs is back, so those that it kept are tried again. */
  async function end(id: string, hasEnded: boolean, signal: AbortSignal): Promise<void> {
    const { runId } = store.dispatches.require(id)
    stranded.delete(id)
    await withdraw(tools, id, { hasEnded, signal })
    if (store.dispatches.get(id)) return void stranded.add(id)
    const next = store.dispatches.of(runId).find((row) => stranded.has(row.id))
    if (next) await end(next.id, false, signal)
  }

  async function follow(id: string, { signal, halted }: Control): Promise<Ending> {
    const { runId, temporal, remote } = store.dispatches.require(id)
    const run = store.runs.require(runId)
    const hasMoved = (): boolean => {
      const { settings } = store.runs.require(runId)
      // While the settings name no remote, the row has the one that was found.
      const isChosen = (settings.remote ?? run.settings.remote) !== null
      return settings.temporal !== temporal || (isChosen && settings.remote !== remote)
    }
    const onSlots = (slots: number): unknown => widths.set(runId, slots)
    const judged = await whileWanted(
      store,
      { signal, halted: () => halted() || hasMoved() },
      null,
      (wanted) => carryOut({ ...tools, id, signal: wanted, onSlots }),
    )
    await end(id, judged !== null, signal)
    if (!judged) return { kind: halted() ? 'halted' : 'moved' }

    const { verdict, platform, worker } = judged
    if (verdict.kind === 'failed') return { ...verdict, failure: { ...verdict.failure, worker } }
    const { rewritten } = verdict
    if (rewritten?.pack === null) {
      recordEvent(store, run, 'A worker cannot send what the checks rewrote, so they run here.')
      return { kind: 'here' }
    }
    if (rewritten) await unpackTree(run.repo, Buffer.from(rewritten.pack, 'base64'))
    return { kind: 'passed', rewritten: rewritten?.tree ?? null, place: onWorkers(run, platform) }
  }

  async function answer(request: CheckRequest, asker: Asker): Promise<CheckResult> {
    const { key, commit, commands, exhaustive = false, once = false } = request
    const { run, stage, tasks } = asker
    const earlier = resumed.get(key)
    resumed.delete(key)
    earlier?.askers.push(asker)
    let ending = await earlier?.ending

    while (ending?.kind !== 'passed' && ending?.kind !== 'failed') {
      const { temporal, remote } = store.runs.require(run.id).settings
      if (temporal === null || ending?.kind === 'here') return local.run(request, asker)
      if (asker.halted()) return { kind: 'halted' }
      const { id } = store.dispatches.put({
        id: randomBytes(8).toString('hex'),
        runId: run.id,
        key,
        commit,
        commands: [...commands],
        exhaustive,
        once,
        stage,
        tasks,
        confined: isConfined(run.settings),
        temporal,
        remote,
        pushed: 'no',
        round: 1,
        over: false,
        attempt: null,
        checks: [],
        hindrance: null,
        hinderedAt: null,
      })
      ending = await follow(id, asker)
    }
    return ending
  }

  return {
    run(request, asker) {
      const { key } = request
      const result = running.get(key) ?? answer(request, asker).finally(() => running.delete(key))
      running.set(key, result)
      return result
    },

    async resume(run, control) {
      const endings = store.dispatches.of(run.id).map(({ id, key, over, tasks }) => {
        if (over) return end(id, false, control.signal)
        const askers = [control]
        const halted = (): boolean => isUnwanted(store, tasks, askers)
        const ending = follow(id, { signal: control.signal, halted })
        resumed.set(key, { askers, ending })
        ending.catch(() => resumed.delete(key))
        return ending
      })
      await Promise.all([local.resume(run, control), ...endings])
    },

    width: (run) => (run.settings.temporal === null ? local.width(run) : widths.get(run.id) || 1),
  }
}
