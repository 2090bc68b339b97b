import { randomUUID } from 'node:crypto'
import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { paragraphs } from '../../../shared/markdown.ts'

import { count } from '../../../shared/wording.ts'
import { readFacts } from '../../delivery/report/facts.ts'
import { fixesFor, fixesOf } from '../../delivery/report/fixes.ts'
import { trace } from '../../delivery/report/trace.ts'
import { planUpdate } from '../../delivery/target/update.ts'
import { updateDraft } from '../../delivery/update-draft.ts'
import { readFileAt } from '../../git/read-files.ts'
import type { CommentRow, RunRow } from '../../store/rows/run.ts'
import { appendTask, type TaskDraft } from '../../tasks/append.ts'
import { tasksOf } from '../../tasks/rows.ts'

import { act, type Backend, decide, requireRun } from '../backend.ts'
import { whyNoFixes } from '../run-rules.ts'
import { shownTip } from '../views/branch.ts'
import { carryOn, type FollowUp } from './carry-on.ts'

type Name =
  `run.${'requestChanges' | 'fix' | 'updateFromBase'}` | `comment.${'add' | 'quote' | 'remove'}`

/** What a conductor does with the work once there is some: comment on it, and ask for more. */
export function followUpHandlers(backend: Backend): Handlers<Name> {
  const { store } = backend
  return {
    'comment.add'({ runId, comment }) {
      store.comments.put({
        ...comment,
        id: randomUUID(),
        runId: requireRun(backend, runId).id,
        taskId: null,
      })
    },
    async 'comment.quote'({ runId, path, line }) {
      const run = requireRun(backend, runId)
      const { repo, branch } = run
      const at = await shownTip(run)
      const text = await readFileAt(repo, at, path)
      if (text === null)
        throw new InputError(`${branch} has no file ${path}. Paths start at the repository's root.`)
      const quote = text.replace(/\r?\n$/, '').split(/\r?\n/)[line - 1]
      if (quote === undefined) throw new InputError(`${path} has no line ${line} on ${branch}.`)
      return { quote, at }
    },
    'comment.remove': ({ commentId }) => store.comments.remove(commentId),

    'run.requestChanges'({ runId, requirements }) {
      const before = requireRun(backend, runId)
      if (before.cancelled)
        return carryOn(backend, before, requested(backend, before, requirements))
      decide(backend, runId, (run) => {
        const followUps = requested(backend, run, requirements)
        for (const { draft, comments } of followUps) {
          const kind = comments.length > 0 ? 'comment' : 'requirement'
          const { task } = appendTask(store, run, { kind }, draft)
          for (const comment of comments) store.comments.put({ ...comment, taskId: task.id })
        }
        return `Requested changes, as ${count(followUps.length, 'follow-up task')}.`
      })
      return { runId }
    },

    'run.fix': ({ runId }) =>
      decide(backend, runId, (run) => {
        const refusal = whyNoFixes({ run, tasks: tasksOf(store, runId) })
        if (refusal) throw new InputError(refusal)
        const fixes = fixesOf(trace(readFacts(backend, run)))
        if (fixes.length === 0) throw new InputError('Nothing has been found unmet.')
        for (const fix of fixes) appendTask(store, run, { kind: 'requirement' }, fix)
        return `Turned what is unmet into ${count(fixes.length, 'follow-up task')}.`
      }),

    async 'run.updateFromBase'({ runId }) {
      const { branch, origin } = await planUpdate(store, requireRun(backend, runId))
      act(backend, runId, 'updateFromBase', (run) => {
        appendTask(store, run, origin, updateDraft(branch))
        return `Asked for an update from ${branch}.`
      })
    },
  }
}

/** One for each file with open comments, and one for each of the requirements. */
function requested(backend: Backend, run: RunRow, requirements: string[]): FollowUp[] {
  const byFile = Map.groupBy(
    backend.store.comments.of(run.id).filter(({ taskId }) => taskId === null),
    ({ path }) => path,
  )
  if (byFile.size + requirements.length === 0)
    throw new InputError('Comment on a line, or choose a requirement, first.')
  const traced = trace(readFacts(backend, run))
  const chosen = requirements.map((id) => {
    const requirement = traced.requirements.find((each) => each.id === id)
    if (!requirement) throw new InputError(`The plan has no requirement "${id}".`)
    return requirement
  })
  return [
    ...[...byFile].map(([path, comments]) => ({ draft: forComments(path, comments), comments })),
    ...fixesFor(traced, chosen).map((draft) => ({ draft, comments: [] })),
  ]
}

function forComments(path: string, comments: CommentRow[]): TaskDraft {
  const quoted = comments.map(({ line, side, quote, text }) =>
    paragraphs(`Line ${line}${side === 'old' ? ', which the run removed' : ''}:\n> ${quote}`, text),
  )
  const description = paragraphs(
    `The conductor has read \`${path}\` and asks for these changes. Lines may have moved since.`,
    ...quoted,
  )
  return { title: `Address the comments on ${path}`, description, writes: [path] }
}
