import { randomUUID } from 'node:crypto'
import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { paragraphs } from '../../../shared/markdown.ts'

import { count } from '../../../shared/wording.ts'
import { readFacts } from '../../delivery/report/facts.ts'
import { fixesFor, fixesOf } from '../../delivery/report/fixes.ts'
import { trace } from '../../delivery/report/trace.ts'
import { updateDraft } from '../../delivery/update-draft.ts'
import { isAncestor, resolveCommit } from '../../git/revisions.ts'
import type { CommentRow } from '../../store/rows/run.ts'
import { appendTask, type TaskDraft } from '../../tasks/append.ts'
import { tasksOf } from '../../tasks/rows.ts'

import { act, type Backend, decide, requireRun } from '../backend.ts'
import { whyNoFixes } from '../run-rules.ts'

type Name =
  `run.${'requestChanges' | 'fix' | 'updateFromBase'}` | `comment.${'list' | 'add' | 'remove'}`

/** What a conductor does with the work once there is some: comment on it, and ask for more. */
export function followUpHandlers(backend: Backend): Handlers<Name> {
  const { store } = backend
  return {
    'comment.list': ({ runId }) => store.comments.of(runId),
    'comment.add'({ runId, comment }) {
      store.comments.put({
        ...comment,
        id: randomUUID(),
        runId: requireRun(backend, runId).id,
        taskId: null,
      })
    },
    'comment.remove': ({ commentId }) => store.comments.remove(commentId),

    'run.requestChanges': ({ runId, requirements }) =>
      decide(backend, runId, (run) => {
        const byFile = Map.groupBy(
          store.comments.of(runId).filter(({ taskId }) => taskId === null),
          ({ path }) => path,
        )
        if (byFile.size + requirements.length === 0)
          throw new InputError('Comment on a line, or choose a requirement, first.')
        for (const [path, comments] of byFile) {
          const { task } = appendTask(store, run, { kind: 'comment' }, forComments(path, comments))
          for (const comment of comments) store.comments.put({ ...comment, taskId: task.id })
        }
        const traced = trace(readFacts(backend, run))
        const chosen = requirements.map((id) => {
          const requirement = traced.requirements.find((each) => each.id === id)
          if (!requirement) throw new InputError(`The plan has no requirement "${id}".`)
          return requirement
        })
        for (const fix of fixesFor(traced, chosen))
          appendTask(store, run, { kind: 'requirement' }, fix)
        return `Requested changes, as ${count(byFile.size + requirements.length, 'follow-up task')}.`
      }),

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
      const { repo, base, head } = requireRun(backend, runId)
      const { branch } = base
      const commit = branch && (await resolveCommit(repo, `refs/heads/${branch}`))
      if (!branch || !commit) throw new InputError('The run has no base branch to update from.')
      if (await isAncestor(repo, commit, head))
        throw new InputError(`The run has all of ${branch} already.`)
      act(backend, runId, 'updateFromBase', (run) => {
        appendTask(store, run, { kind: 'update', commit }, updateDraft(branch))
        return `Asked for an update from ${branch}.`
      })
    },
  }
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
