import { ok, repair, wait } from '../../engine/outcome.ts'
import type { Fleet } from '../fleet.ts'
import { type GateCheck, gateCheck } from './visit.ts'

/** Joins the run's merge queue, which answers in the task's row. */
export const lands = (fleet: Fleet): GateCheck =>
  gateCheck(fleet, 'land', async ({ task: { id }, halted }) => {
    const { landing } = fleet.store.tasks.patch(id, ({ landing }) =>
      landing || halted() ? {} : { landing: { state: 'queued', at: Date.now(), alone: false } },
    )
    switch (landing?.state) {
      case undefined:
        return wait('person')
      case 'queued':
        return wait('landing')
      case 'landed':
        return ok()
      case 'returned':
        // Being overtaken is nobody's fault.
        return repair(landing.failure, { free: landing.failure.kind !== 'check' })
    }
  })
