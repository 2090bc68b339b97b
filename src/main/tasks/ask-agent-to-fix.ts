import { z } from 'zod'
import { bullets, code, labelled, paragraphs } from '../../shared/markdown.ts'
import { openingText } from '../../shared/sandbox.ts'
import { outputOf } from '../checks/execute.ts'
import { defineNode, type Node } from '../engine/node.ts'
import { ok, wait } from '../engine/outcome.ts'
import type { RepairContext } from '../engine/pipeline.ts'
import { type TaskFailure, taskFailureSchema } from '../store/rows/task-state.ts'
import type { TaskRow } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { ignoredWork } from '../workspace/ignored-work.ts'
import { baseOf } from '../workspace/work.ts'
import { askAgent, hasCalls } from './agent/ask-agent.ts'
import { describeConflicts } from './agent/prompt.ts'
import { refusedIn } from './agent/refusals.ts'
import { recordProgress } from './rows.ts'
import { catchUp } from './catch-up.ts'
import { wasAccepted } from './gate/consent.ts'
import { saveWork } from './save-work.ts'
import { type Traits, withTraits } from './traits.ts'
import { requiresRow, type TaskVisit, visitTask } from './visit.ts'

/** The end of a check's output nearly always says what failed. */
const OUTPUT_BYTES = 12_000

const TRAITS: Traits = {
  holdsSlot: true,
  passed: 'It goes through the gate again.',
  shown: ({ ledger: { repairs, lastFailure }, settings }) => ({
    status: 'repairing',
    label: repairs > 0 ? `repair ${repairs} of ${settings.repairBudget}` : 'reworking',
    why: lastFailure?.summary ?? null,
  }),
}

export const askAgentToFix = (
  tools: Tools<'store' | 'engine' | 'home' | 'env'>,
): Node<{ row: string } & RepairContext<TaskFailure>> =>
  withTraits(
    TRAITS,
    defineNode({
      name: 'repair',
      requires: requiresRow.extend({
        lastFailure: taskFailureSchema,
        priorAttemptSummaries: z.array(z.string()),
      }),
      retries: 1,
      async run({ row, lastFailure, priorAttemptSummaries }, options) {
        const visit = visitTask(tools, row, options.signal)
        let { task } = visit
        if (task.state.is === 'working' && task.state.returned) {
          if (visit.halted()) return wait('person')
          task = await catchUp(
            tools,
            visit,
            async () => (await saveWork(tools, visit)).work.commit,
            options.step,
          )
        }
        const settlesItself =
          lastFailure.kind === 'attention' ||
          (lastFailure.kind === 'conflict' && task.conflicted.length === 0)
        if (settlesItself && task.notes.length === 0 && !hasCalls(tools, visit, `${options.key}.0`))
          return ok()

        const blocked = (lastFailure.command?.blocked ?? []).map(openingText)
        // Once the turn has begun, a person may have allowed them.
        if (
          blocked.length > 0 &&
          task.notes.length === 0 &&
          !hasCalls(tools, visit, `${options.key}.0`)
        )
          recordProgress(tools.store, task.id, {
            denials: [...new Set([...task.denials, ...blocked])],
          })

        const situation = paragraphs(
          explain(tools, task, lastFailure),
          describeConflicts(task.conflicted),
          lastFailure.command ? await describeIgnored({ ...visit, task }) : '',
          labelled(
            'You were refused these. If the task needs one, do not try it again, but ask for it in a question:',
            refusedIn(task),
          ),
          // Its answer takes the place of those words, which a note may have kept from everyone.
          labelled(
            'You said that this was left. Say again whatever still is:',
            task.unfinished && !wasAccepted(task, 'unfinished') ? [task.unfinished] : [],
          ),
          labelled('What went wrong before:', priorAttemptSummaries),
        )
        const label = lastFailure.kind === 'attention' ? 'Note' : 'Repair'
        return askAgent(tools, { ...visit, task }, options, { kind: 'repair', label, situation })
      },
    }),
  )

const MAX_IGNORED = 20

async function describeIgnored(visit: TaskVisit): Promise<string> {
  const paths = (await ignoredWork(visit))
    .map(({ path }) => path)
    .filter((path) => !visit.task.files.includes(path))
  return labelled(
    'The checks ran on a clean checkout of your change. Git ignores these files of yours, so they are not in it:',
    paths.slice(0, MAX_IGNORED).map(code),
  )
}

function explain(
  tools: Tools<'store' | 'home'>,
  task: TaskRow,
  { kind, summary, items = [], command }: TaskFailure,
): string {
  const advice = {
    check: '',
    attention: '',
    unproven:
      'So they do not show that your change does anything. Add a test that calls the new code, and fails without it. If no test can, as in a refactor, change nothing and say so.',
    review:
      'The reviewer read your change against the criteria, without your account of it. Where it is mistaken, leave that as it is and say why: a person will then decide.',
    markers: '',
    hazard:
      'Put that right. If the task needs it as it is, leave it and say why: a person will then decide.',
    protected: `Put those files back as commit ${baseOf(task)} has them, and meet the task without changing them.`,
    conflict: 'The work that landed meanwhile has been merged into your working folder.',
    together:
      'The work that landed meanwhile has been merged into your working folder: make yours pass with it.',
  }[kind]
  const output = command && outputOf(tools, command.checkId, OUTPUT_BYTES)
  return paragraphs(
    summary,
    bullets(items),
    advice,
    output ? `<output>\n${output.trim()}\n</output>` : '',
  )
}
