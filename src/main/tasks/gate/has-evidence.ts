import type { RunSettings } from '../../../shared/settings.ts'
import { count } from '../../../shared/wording.ts'
import { ok, repair, wait } from '../../engine/outcome.ts'
import type { Tools } from '../../store/tools.ts'
import { workOf } from '../../workspace/work.ts'
import { evidenceOf, reviewOf, trialOf } from '../evidence.ts'
import { findingsOf } from '../review/answer.ts'
import { holdTask } from '../visit.ts'
import { notConsentedTo, wasAccepted } from './consent.ts'
import { type GateCheck, gateCheck } from './gate-check.ts'
import { mayTell } from './tell-agent.ts'

/** How often a reviewer's findings go back to the author before they go to a person. */
const ROUNDS = 2

const STEP = {
  name: 'evidence',
  passed: 'Nothing that was found stands against it.',
  isOff: ({ verify }: RunSettings): boolean => verify === 'off',
  shown: (): { label: string } => ({ label: 'in review' }),
}

/** Downbeat, and not the model, decides what the tests and the review come to. */
export const hasEvidence = (tools: Tools<'store' | 'home'>): GateCheck =>
  gateCheck(tools, STEP, async (visit) => {
    const { store } = tools
    const { run, task } = visit
    const subjects = [workOf(task).tree]
    const trial = trialOf(task)
    if (trial?.tests === 'failing' && mayTell(store, visit, 'failing', { subjects, times: 1 }))
      return repair(
        { kind: 'check', summary: trial.reason, command: trial.failure },
        { free: true },
      )
    const review = reviewOf(task)
    if (review?.is === 'wanted') return wait('review')
    if (wasAccepted(task, 'unmet')) return ok()

    const evidence = evidenceOf(task, run.settings)
    const findings = findingsOf(evidence)
    const open = evidence.doubts.filter(({ justified }) => justified === null)
    const doubts = (await notConsentedTo(run, task, 'weakened', open)).map(({ text }) => text)
    if (findings.length > 0 && mayTell(store, visit, 'review', { subjects, times: ROUNDS })) {
      const summary = `The reviewer found ${count(findings.length, 'thing')} to mend.`
      return repair({ kind: 'review', summary, items: [...findings, ...doubts] }, { free: true })
    }

    const lacking = [...(trial?.tests === 'failing' ? [trial.reason] : []), ...findings]
    if (lacking.length > 0) {
      const text = 'It is not shown to do what was asked, and its agent has not mended that.'
      return holdTask(tools, task, { kind: 'unmet', text, items: [...lacking, ...doubts] })
    }
    const standing = review?.is === 'failed' && review.earlier ? findingsOf(review.earlier) : []
    if (standing.length > 0) {
      const text = 'A review found it wanting, and the review of its repair gave no answer.'
      return holdTask(tools, task, { kind: 'unmet', text, items: [...standing, ...doubts] })
    }
    if (doubts.length === 0) return ok()
    const text = `It changes what judges it, and ${evidence.reviewer ? 'the reviewer did not find that the task calls for that' : 'no reviewer has looked at that'}.`
    return holdTask(tools, task, { kind: 'weakened', text, items: doubts })
  })
