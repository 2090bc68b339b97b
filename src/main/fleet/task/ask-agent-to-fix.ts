import { defineNode, type Node } from '../../engine/node.ts'
import { ok, wait } from '../../engine/outcome.ts'
import type { RepairContext } from '../../engine/pipeline.ts'
import { type TaskFailure, taskFailureSchema } from '../../store/rows/task.ts'
import { z } from 'zod'
import { outputOf } from '../checks/execute.ts'
import type { Fleet } from '../fleet.ts'
import { askAgent, hasCalls } from './ask-agent.ts'
import { catchUp } from './catch-up.ts'
import { code, labelled, paragraphs } from '../markdown.ts'
import { requiresRow, visitTask } from './visit.ts'
import { saveWork } from './work.ts'

/** The end of a check's output nearly always says what failed. */
const OUTPUT_BYTES = 12_000

export const askAgentToFix = (fleet: Fleet): Node<{ row: string } & RepairContext<TaskFailure>> =>
  defineNode({
    name: 'repair',
    requires: requiresRow.extend({
      lastFailure: taskFailureSchema,
      priorAttemptSummaries: z.array(z.string()),
    }),
    retries: 1,
    async run({ row, lastFailure, priorAttemptSummaries }, options) {
      const visit = visitTask(fleet, row, options.signal)
      let { task } = visit
      if (task.landing?.state === 'returned') {
        if (visit.halted()) return wait('person')
        task = await catchUp(
          fleet,
          visit,
          async () => (await saveWork(fleet, visit)).work.commit,
          options.step,
        )
      }
      const settlesItself =
        lastFailure.kind === 'attention' ||
        (lastFailure.kind === 'conflict' && task.conflicted.length === 0)
      if (settlesItself && task.notes.length === 0 && !hasCalls(fleet, visit, `${options.key}.0`))
        return ok()

      const situation = paragraphs(
        await explain(fleet, lastFailure),
        describeConflicts(task.conflicted),
        labelled('What went wrong before:', priorAttemptSummaries),
      )
      const label = lastFailure.kind === 'attention' ? 'Note' : 'Repair'
      return askAgent(fleet, { ...visit, task }, options, { kind: 'repair', label, situation })
    },
  })

async function explain(fleet: Fleet, { kind, summary, command }: TaskFailure): Promise<string> {
  const advice = {
    check: '',
    attention: '',
    markers: '',
    protected: 'Put those files back as they were, and meet the task without them.',
    conflict: 'The work that landed meanwhile has been merged into your working folder.',
    together:
      'Your change passes alone. The work that landed meanwhile has been merged into your working folder: make yours fit it.',
  }[kind]
  const output = command && (await outputOf(fleet, command.checkId, OUTPUT_BYTES))
  return paragraphs(summary, advice, output ? `<output>\n${output.trim()}\n</output>` : '')
}

export const describeConflicts = (paths: readonly string[]): string =>
  labelled(
    'Git could not merge these files. Resolve each so that the intent of both sides survives, change only what conflicts, and leave no marker. A file with no marker was changed on one side and deleted or renamed on the other:',
    paths.map(code),
  )
