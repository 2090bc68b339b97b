import { ok, wait } from '../../engine/outcome.ts'
import type { Tools } from '../../store/tools.ts'
import { tellTask } from '../rows.ts'
import type { Traits } from '../traits.ts'
import { type GateCheck, gateCheck } from './gate-check.ts'
import { sendToRepair } from './send-to-repair.ts'

const shown: Traits['shown'] = ({ isChecking }) => ({
  status: 'landing',
  label: 'landing',
  why: isChecking ? 'The checks are running on the merged result.' : 'Waits in the merge queue.',
})

/** Joins the run's merge queue, which answers in the task's row. */
export const lands = (tools: Tools<'store' | 'home'>): GateCheck =>
  gateCheck(tools, { name: 'land', passed: 'Landed.', shown }, async ({ task, halted }) => {
    const { state } = halted()
      ? task
      : tellTask(tools.store, task.id, { type: 'queuedToLand', at: tools.store.now() })
    if (state.is === 'landed') return ok()
    if (state.is === 'landing') return wait('landing')
    if (state.is !== 'working' || !state.returned) return wait('person')
    return sendToRepair(tools.store, task, state.returned)
  })
