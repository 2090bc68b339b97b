import { z } from 'zod'
import { bullets } from '../../shared/markdown.ts'
import { closingReportSchema } from '../../shared/views/changes.ts'
import { listChanges } from '../git/changed-files.ts'
import { approvedPlan, conductorState } from '../planning/conductor-state.ts'
import { renderPrompt } from '../prompts/prompt-template.ts'
import type { RunRow } from '../store/rows/run.ts'
import type { Tools } from '../store/tools.ts'
import { askReadOnly, plannerOf } from '../turns/read-only.ts'
import { releaseWorktree } from '../workspace/worktrees.ts'
import { ownRange } from './own-range.ts'

export const reporterOf = (runId: string): string => `${runId}/reporter`

const { $schema: _dialect, ...schema } = z.toJSONSchema(closingReportSchema, { target: 'draft-7' })

/** For a plan that lists no requirements. */
const WHOLE_SPEC = { id: 'spec', text: 'The spec as a whole' }
const MAX_FILES = 500

/** One read-only call. Where it has to wait, this returns, and is called again with the same id. */
export async function writeReport(
  tools: Tools<'store' | 'engine' | 'home' | 'env'>,
  runId: string,
  id: string,
  signal: AbortSignal,
): Promise<void> {
  const { store } = tools
  const run = store.runs.require(runId)
  const listed = approvedPlan(conductorState(tools, runId)).requirements
  const requirements = listed.length > 0 ? listed : [WHOLE_SPEC]
  const changes = await listChanges(run.repo, ownRange(store, run))
  const prompt = renderPrompt('report', run.repo.root, {
    spec: store.index.spec(runId),
    requirements: bullets(requirements.map(({ id, text }) => `${id}: ${text}`)),
    files: bullets(changes.slice(0, MAX_FILES).map(({ status, path }) => `${path} (${status})`)),
  })

  const owner = reporterOf(runId)
  // More work may have landed since, and with it a request for a newer report.
  const halted = (): boolean => {
    const { report } = store.runs.require(runId)
    return report?.state !== 'working' || report.id !== id
  }
  const turn = await askReadOnly(
    tools,
    run,
    { key: id, owner, kind: 'report', label: 'Closing report', prompt, schema },
    { signal, halted },
  )
  if (turn.kind === 'waiting') return

  const answer =
    turn.kind === 'done' ? closingReportSchema.safeParse(turn.result.structured).data : undefined
  const judged = requirements.map(
    ({ id }) =>
      answer?.requirements.find((entry) => entry.id === id) ?? {
        id,
        verdict: 'unverified' as const,
        note: 'The model said nothing of this one.',
        places: [],
      },
  )
  const report: RunRow['report'] = answer
    ? { state: 'ready', agent: plannerOf(run), head: run.head, report: { requirements: judged } }
    : {
        state: 'failed',
        message:
          turn.kind === 'failed'
            ? turn.message
            : 'The model did not answer in the shape of a report.',
      }
  store.atomically(() => {
    if (!halted()) store.runs.patch(runId, { report })
    releaseWorktree(tools, runId, owner)
  })
}
