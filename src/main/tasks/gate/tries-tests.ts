import type { RunSettings } from '../../../shared/settings.ts'
import { tryTests } from '../../checks/trial/try-tests.ts'
import { ok, repair, wait } from '../../engine/outcome.ts'
import { isByGit, isUndo, type TaskRow } from '../../store/rows/task.ts'
import type { Store } from '../../store/store.ts'
import type { Tools } from '../../store/tools.ts'
import { agentsChange } from '../agents-change.ts'
import { reviewOf, trialOf } from '../evidence.ts'
import { recordProgress } from '../rows.ts'
import { type GateCheck, gateCheck } from './gate-check.ts'
import { mayTell } from './tell-agent.ts'

/** No test can be asked to show a change to these. */
const PROSE = /\.(md|mdx|rst|adoc)$/i

const STEP = {
  name: 'tests',
  passed: 'Its tests were tried, on its own code and on the base’s.',
  isOff: ({ verify }: RunSettings): boolean => verify === 'off',
  shown: (): { label: string } => ({ label: 'testing' }),
}

/** Runs the tests that the task changed, with no model, and asks for the review that runs beside the checks. */
export const triesTests = (tools: Tools<'store' | 'home' | 'checks'>): GateCheck =>
  gateCheck(tools, STEP, async (visit) => {
    const { store } = tools
    const { run, task } = visit
    const { range, files } = await agentsChange(run, task)
    // What git has merged by itself is the conductor's own work.
    if (isByGit(task) && files.length === 0 && !hasBeenAsked(store, task)) return ok()

    const trial = trialOf(task) ?? (await tryTests(tools, visit, { task, range }))
    if (trial === 'halted') return wait('person')
    recordProgress(store, task.id, { trial })
    const changesCode = files.some((path) => !trial.files.includes(path) && !PROSE.test(path))
    if (
      trial.tests === 'unproven' &&
      changesCode &&
      !isUndo(task) &&
      mayTell(store, visit, 'unproven', { subjects: [trial.tree], times: 1 })
    )
      return repair({ kind: 'unproven', summary: trial.reason }, { free: true })

    if (run.settings.verify === 'review' && !reviewOf(task)) {
      const { review } = task
      const earlier = review?.is === 'answered' ? review : (review?.earlier ?? null)
      recordProgress(store, task.id, { review: { is: 'wanted', tree: trial.tree, earlier } })
    }
    return ok()
  })

const hasBeenAsked = (store: Store, { id, runId }: TaskRow): boolean =>
  store.calls.of(runId).some(({ owner }) => owner === id)
