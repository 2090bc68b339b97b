import { join } from 'node:path'
import { bullets, code, labelled, paragraphs, section } from '../../../shared/markdown.ts'
import { protectedGlobs } from '../../../shared/plan/constraints.ts'
import { isConfined } from '../../../shared/settings.ts'
import { approvedPlan, conductorState } from '../../planning/conductor-state.ts'
import { loadLessons } from '../../prompts/lessons.ts'
import { renderPrompt } from '../../prompts/prompt-template.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { isByGit, type TaskRow } from '../../store/rows/task.ts'
import { type CallRow, roleOf } from '../../store/rows/work.ts'
import type { Tools } from '../../store/tools.ts'
import { tasksOf } from '../rows.ts'
import { describeAllowed } from './allowed.ts'

/** Other tasks are there for orientation, which a list of hundreds would not give. */
const MAX_OTHER_TASKS = 60
const MAX_FILES_EACH = 8

const HAND_OFF =
  'Another session began this task, and its work so far is in your working folder. Read what is there (`git status`, `git diff`, and `git show` if the last commit is called "Work so far") before you go on.'

const IF_REFUSED =
  'If something that the task needs is refused, do not work around it or leave it out in silence: name it in a question, or as unfinished.'
const SANDBOX =
  'Your commands run in a sandbox, so none needs permission. They can write to your working folder, `$TMPDIR` and package caches, and reach the repository’s package registries. A server lives only as long as the command that starts it. Of anything else that you need, give the path or the host.'

/** A fresh session gets the whole briefing. One that is resumed gets only what is new. */
export function taskPrompt(
  tools: Tools<'store' | 'engine'>,
  call: CallRow,
  situation: string,
): string {
  const { store } = tools
  const run = store.runs.require(call.runId)
  const row = store.tasks.require(call.owner)
  const earlier = store.calls
    .of(run.id)
    .filter(
      (other) => other.owner === row.id && other.id !== call.id && roleOf(other) === roleOf(call),
    )
  const common = {
    id: row.task.id,
    title: row.task.title.replace(/\s+/g, ' '),
    checks: describeCommands(run.commands),
    review:
      run.settings.verify === 'review'
        ? 'A reviewer who has not read your account will trace each criterion of your task to a line of your change. Do the same before you end.'
        : 'Before you end, trace each criterion of your task to a line of your change.',
  }
  // A call that was refused at once may not have delivered its notes.
  const sinceAnswered = earlier.slice(earlier.findLastIndex(({ tokens }) => tokens > 0) + 1)
  const unheard =
    call.resume === null
      ? earlier.flatMap(({ notes, heard }) => [...notes, ...heard])
      : sinceAnswered.flatMap(({ turn, notes }) => (turn === call.turn ? notes : []))
  const notes = section('From the conductor', [...unheard, ...call.notes].join('\n\n'))

  if (call.resume !== null) {
    const template = call.kind === 'repair' ? 'repair' : 'continue'
    return renderPrompt(template, run.repo.root, {
      ...common,
      situation: paragraphs(situation, notes) || 'You were interrupted, through no fault of yours.',
    })
  }
  const isAfresh = 'after' in row.state && row.state.after?.afresh === true
  const withItsWork = earlier.filter(({ attempt }) => !isAfresh || attempt === call.attempt)
  const begun =
    withItsWork.some(({ tokens, verdict }) => tokens > 0 || verdict !== 'limited') ||
    row.work !== null
  const allowed = isConfined(run.settings) ? SANDBOX : describeAllowed(run, call.provider)
  const isAlone = tasksOf(store, run.id).length === 1
  return renderPrompt('task', run.repo.root, {
    ...common,
    task: describeTask(row),
    situation: paragraphs(
      section('Where things stand', paragraphs(begun && !isByGit(row) ? HAND_OFF : '', situation)),
      notes,
      section('What you may run', allowed && paragraphs(allowed, IF_REFUSED)),
    ),
    context: describeContext(tools, run, row),
    spec: store.index.spec(run.id),
    share: isAlone
      ? 'This is what your task is for. There is no other task.'
      : 'This is what the whole plan is for. Other tasks cover the rest of it.',
  })
}

function describeCommands({ checks, testCommand, format }: RunRow['commands']): string {
  return [
    testCommand &&
      `Run your own tests with ${code(testCommand)}, with their paths in place of \`{files}\`.`,
    format && `Format your work with ${code(format)}.`,
    checks.length > 0
      ? `Your work lands only if these pass, so run them: ${checks.map(code).join(', ')}.`
      : 'This repository has no checks, so verify it yourself.',
  ]
    .filter(Boolean)
    .join(' ')
}

function describeOther({ task: { title, writes } }: TaskRow): string {
  const more = writes.length - MAX_FILES_EACH
  const files = writes.slice(0, MAX_FILES_EACH).map(code).join(', ')
  return files ? `${title}, which owns ${files}${more > 0 ? ` and ${more} more` : ''}` : title
}

function describeTask({ task }: TaskRow): string {
  return paragraphs(
    task.description || task.title,
    labelled('It is done when:', task.acceptance),
    labelled('Your files:', task.writes.map(code)),
    labelled('It builds on:', task.reads.map(code)),
  )
}

function describeContext(
  tools: Tools<'store' | 'engine'>,
  run: RunRow,
  { task, waitsFor }: TaskRow,
): string {
  const state = conductorState(tools, run.id)
  const { decisions, questions, requirements } = approvedPlan(state)
  const others = tasksOf(tools.store, run.id).filter((other) => other.task.id !== task.id)
  const { landed = [], rest = [] } = Object.groupBy(others, (other) =>
    waitsFor.includes(other.task.id) ? 'landed' : 'rest',
  )
  const constraints = state.constraints.filter(
    ({ taskId }) => taskId === null || taskId === task.id,
  )
  const protect = [...run.commands.protect, ...protectedGlobs(constraints, task.id)]
  const topic = [task.title, task.description, ...task.writes].join('\n')
  return paragraphs(
    section(
      'Requirements that it covers',
      bullets(
        requirements
          .filter(({ id }) => task.covers.includes(id))
          .map(({ id, text }) => `${id}: ${text}`),
      ),
    ),
    section(
      'Decisions',
      bullets([
        ...decisions,
        ...questions.map(({ text, assumed }) => `${text} Answer: ${assumed}`),
      ]),
    ),
    section(
      'Constraints',
      paragraphs(
        bullets(constraints.map(({ text }) => text)),
        labelled('A change to any of these is refused:', protect.map(code)),
      ),
    ),
    section(
      'Already in your working folder',
      bullets(landed.map(({ task, summary }) => `${task.title}: ${summary}`)),
    ),
    section(
      'Other tasks, which are not yours',
      bullets(rest.slice(0, MAX_OTHER_TASKS).map(describeOther)),
    ),
    section(
      'Lessons from this repository',
      loadLessons(join(run.repo.root, '.downbeat', 'lessons'), topic).text,
    ),
  )
}

export const describeConflicts = (paths: readonly string[]): string =>
  labelled(
    'Git could not merge these files. Resolve each so that the intent of both sides survives, change only what conflicts, and leave no marker. A file with no marker was changed on one side and deleted or renamed on the other:',
    paths.map(code),
  )
