import { z } from 'zod'
import { closingAnswerSchema, type ClosingReport } from '../../shared/views/changes.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { checkPlaces } from '../tasks/review/citations.ts'
import { askReadOnly, plannerOf } from '../turns/read-only.ts'
import { releaseWorktree } from '../workspace/worktrees.ts'
import { closingPrompt } from './closing-prompt.ts'
import { readFacts } from './report/facts.ts'
import { trace } from './report/trace.ts'

export const reporterOf = (runId: string): string => `${runId}/reporter`

const { $schema: _dialect, ...schema } = z.toJSONSchema(closingAnswerSchema, { target: 'draft-7' })

/** Whether a run that has come to its end asks for a report by itself. */
export const wantsReport = ({ settings, head, base, reportedHead, cancelled }: RunRow): boolean =>
  (settings.verify === 'review' || settings.closingReport) &&
  head !== reportedHead &&
  head !== base.commit &&
  !cancelled

export const isReporting = ({ report, paused }: RunRow): boolean =>
  report?.state === 'working' && !(paused && report.heedsPause)

/** One read-only call. Where it has to wait, this returns, and is called again with the same id. */
export async function writeReport(
  tools: Tools<'store' | 'engine' | 'home' | 'env'>,
  runId: string,
  id: string,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  const run = store.runs.require(runId)
  const traced = trace(readFacts(tools, run))
  const prompt = await closingPrompt(store, run, traced)

  const owner = reporterOf(runId)
  // More work may have landed since, and with it a request for a newer report.
  const isReplaced = (): boolean => {
    const { report } = store.runs.require(runId)
    return report?.state !== 'working' || report.id !== id
  }
  const halted = (): boolean => isReplaced() || !isReporting(store.runs.require(runId))
  const turn = await askReadOnly(
    tools,
    run,
    { key: id, owner, kind: 'report', label: 'Closing report', prompt, schema },
    { signal, halted },
  )
  if (turn.kind === 'waiting') return

  const answer =
    turn.kind === 'done' ? closingAnswerSchema.safeParse(turn.result.structured).data : undefined
  const judged = []
  for (const { id } of traced.requirements) {
    const said = answer?.requirements.find((entry) => entry.id === id)
    judged.push(await checkFinding(run, id, said))
  }
  const report: RunRow['report'] = answer
    ? { state: 'ready', agent: plannerOf(run), head: run.head, report: { requirements: judged } }
    : afterFailure(
        run,
        turn.kind === 'failed'
          ? turn.message
          : 'The model did not answer in the shape of a report.',
      )
  store.atomically(() => {
    if (!isReplaced()) store.runs.patch(runId, { report })
    releaseWorktree(tools, runId, owner)
  })
}

function afterFailure({ report }: RunRow, message: string): RunRow['report'] {
  const earlier = report?.state === 'working' && report.earlier
  return earlier ? { ...earlier, failure: message } : { state: 'failed', message }
}

/** Downbeat, and not the model, decides whether a citation holds. */
async function checkFinding(
  { repo, head }: RunRow,
  id: string,
  said: z.infer<typeof closingAnswerSchema>['requirements'][number] | undefined,
): Promise<ClosingReport['requirements'][number]> {
  if (!said)
    return { id, verdict: 'unverified', note: 'The model said nothing of this one.', places: [] }
  const places = await checkPlaces(repo, head, said.places)
  if (said.verdict !== 'met' || places.length > 0) return { ...said, places }
  const note = `The model calls it met, but cites no line that exists. ${said.note}`.trim()
  return { id, verdict: 'unverified', note, places }
}
