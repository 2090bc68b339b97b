import assert from 'node:assert/strict'
import type { RunView } from '../../src/shared/views/run.ts'
import type { Answer } from './host.ts'
import type { Mishap } from './mishaps.ts'

/** An answer that a kill swallows is given again, but not without end. */
const MOST_ANSWERS = 40

/** Approves the plan, and deals with the pauses and held tasks that the mishaps call for. Any other stop throws. */
export function userFor(mishaps: Mishap[], shell: (command: string) => void) {
  const unmet = new Set(mishaps.filter(({ pause, held }) => pause ?? held))
  let answers = 0

  function answer(run: RunView): Answer | null {
    const { id: runId, reviewId, status, notices, tasks } = run
    if (status === 'done' || status === 'partial') return null
    const whys = tasks.map((task) => `${task.id} ${task.status} ${task.why ?? ''}`)
    const told = notices.map(({ title, detail }) => `${title} ${detail}`).join(' ')
    const stuck = `the run stopped as ${status}: ${told} [${whys.join('; ')}]`
    assert(++answers <= MOST_ANSWERS, stuck)
    if (reviewId) return ['run.review', { runId, reviewId, answer: { action: 'approve' } }]

    for (const mishap of mishaps) {
      const { id: taskId, pause, held } = mishap
      if (pause && status === 'paused' && told.includes(pause.saying)) {
        unmet.delete(mishap)
        shell(pause.mend)
        return ['run.resume', { runId }]
      }
      if (held && tasks.some((task) => task.id === taskId && task.status === 'held')) {
        unmet.delete(mishap)
        return ['task.skip', { runId, taskId }]
      }
    }
    throw new Error(stuck)
  }
  return { answer, neverAskedAbout: () => [...unmet].map(({ id }) => id) }
}
