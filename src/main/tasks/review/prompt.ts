import { posix } from 'node:path'
import { bullets, code, labelled, paragraphs, section } from '../../../shared/markdown.ts'
import { listChanges } from '../../git/changed-files.ts'
import type { Range } from '../../git/history.ts'
import { rangePatch } from '../../git/range-patch.ts'
import { hasObject } from '../../git/revisions.ts'
import { approvedPlan, conductorState } from '../../planning/conductor-state.ts'
import { isLockfile } from '../../project/lockfiles.ts'
import { renderPrompt } from '../../prompts/prompt-template.ts'
import type { Reviewed } from '../../store/rows/evidence.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { workOf } from '../../workspace/work.ts'
import { refusedIn } from '../agent/refusals.ts'
import { agentsChange } from '../agents-change.ts'
import { criteriaOf, trialOf, undeclaredIn, untouchedIn } from '../evidence.ts'
import { findingsOf } from './answer.ts'

/** The reviewer can read the files for the rest. */
const MAX_DIFF_BYTES = 120_000
const MAX_LISTED = 200

/** All that the reviewer is told. The author's own account is not part of it. */
export async function reviewPrompt(
  tools: Tools<'store' | 'engine'>,
  run: RunRow,
  task: TaskRow,
  earlier: Reviewed | null,
): Promise<string> {
  const { id, title, description } = task.task
  const state = conductorState(tools, run.id)
  const { decisions, questions } = approvedPlan(state)
  const constraints = state.constraints.filter(({ taskId }) => taskId === null || taskId === id)
  const trial = trialOf(task)
  const listed = (label: string, paths: string[]): string =>
    labelled(label, paths.slice(0, MAX_LISTED).map(code))
  return renderPrompt('review', run.repo.root, {
    id,
    title: title.replace(/\s+/g, ' '),
    task: description || title,
    criteria: criteriaOf(task.task)
      .map((text, at) => `${at + 1}. ${text}`)
      .join('\n'),
    context: paragraphs(
      section(
        'Decisions that it had to follow',
        bullets([
          ...decisions,
          ...questions.map(({ text, assumed }) => `${text} Answer: ${assumed}`),
          ...constraints.map(({ text }) => text),
        ]),
      ),
      // A task with no criteria of its own, such as a quick run's, may only point to the spec.
      section(
        'The spec',
        task.task.acceptance.length > 0 ? '' : `<spec>\n${tools.store.index.spec(run.id)}\n</spec>`,
      ),
      section(
        'What the conductor has told the author since',
        bullets(
          tools.store.calls
            .of(run.id)
            .flatMap(({ owner, notes }) => (owner === task.id ? notes : [])),
        ),
      ),
    ),
    tests: paragraphs(
      trial?.reason,
      labelled(
        'Give each of these files in `changedTests`:',
        (trial?.doubts ?? []).map(({ path, text }) => `${code(path)}: ${text}`),
      ),
    ),
    scope: paragraphs(
      listed('It changed these files, which the plan did not declare:', undeclaredIn(task)),
      listed('The plan declared these, and it never touched them:', untouchedIn(task)),
      labelled('Its author was refused these, so look for what is missing:', refusedIn(task)),
    ),
    diff: await describeDiff(run, (await agentsChange(run, task)).range),
    earlier: earlier ? await describeEarlier(run, workOf(task).tree, earlier) : '',
  })
}

export async function describeDiff({ repo }: RunRow, range: Range): Promise<string> {
  const paths = (await listChanges(repo, range)).map(({ path }) => path)
  const lockfiles = paths.filter(isLockfile)
  // By name, since a command line on Windows holds only a few hundred paths.
  const except = lockfiles.map((path) => posix.basename(path))
  const { patch, truncated } = await rangePatch(repo, range, { maxBytes: MAX_DIFF_BYTES, except })
  return paragraphs(
    `<diff>\n${patch.trimEnd()}\n</diff>`,
    labelled('Left out of the diff:', lockfiles.map(code)),
    truncated
      ? labelled(
          'The diff was cut short. Read the rest of these files yourself:',
          paths.slice(0, MAX_LISTED).map(code),
        )
      : '',
  )
}

async function describeEarlier(run: RunRow, to: string, earlier: Reviewed): Promise<string> {
  if (!(await hasObject(run.repo, earlier.tree))) return ''
  return section(
    'Since the last review',
    paragraphs(
      labelled('It found:', findingsOf(earlier)) || 'It found nothing wrong.',
      'This has changed since. Judge the whole task again, with an eye on what was found.',
      await describeDiff(run, { from: earlier.tree, to }),
    ),
  )
}
