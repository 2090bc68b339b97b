import { randomUUID } from 'node:crypto'
import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { paragraphs } from '../../../shared/markdown.ts'
import { planSchema, type PlanTask } from '../../../shared/plan/schema.ts'
import { count } from '../../../shared/wording.ts'
import { readFacts } from '../../delivery/report/facts.ts'
import { fixesFor, fixesOf } from '../../delivery/report/fixes.ts'
import { trace } from '../../delivery/report/trace.ts'
import { isAncestor, resolveCommit } from '../../git/revisions.ts'
import type { CommentRow, RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import { waveCountOf } from '../../tasks/graph.ts'
import { addTask, tasksOf } from '../../tasks/rows.ts'
import { waitsToStart } from '../../tasks/state.ts'
import { act, type Backend, decide, requireRun } from '../backend.ts'
import { whyNoFixes, whyNoMoreTasks } from '../run-rules.ts'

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
          const { task } = appendTask(
            backend,
            run,
            { kind: 'comment' },
            forComments(path, comments),
          )
          for (const comment of comments) store.comments.put({ ...comment, taskId: task.id })
        }
        const traced = trace(readFacts(backend, run))
        const chosen = requirements.map((id) => {
          const requirement = traced.requirements.find((each) => each.id === id)
          if (!requirement) throw new InputError(`The plan has no requirement "${id}".`)
          return requirement
        })
        for (const fix of fixesFor(traced, chosen))
          appendTask(backend, run, { kind: 'requirement' }, fix)
        return `Requested changes, as ${count(byFile.size + requirements.length, 'follow-up task')}.`
      }),

    'run.fix': ({ runId }) =>
      decide(backend, runId, (run) => {
        const refusal = whyNoFixes({ run, tasks: tasksOf(store, runId) })
        if (refusal) throw new InputError(refusal)
        const fixes = fixesOf(trace(readFacts(backend, run)))
        if (fixes.length === 0) throw new InputError('Nothing has been found unmet.')
        for (const fix of fixes) appendTask(backend, run, { kind: 'requirement' }, fix)
        return `Turned what is unmet into ${count(fixes.length, 'follow-up task')}.`
      }),

    async 'run.updateFromBase'({ runId }) {
      const { repo, base, head } = requireRun(backend, runId)
      const commit = base.branch && (await resolveCommit(repo, `refs/heads/${base.branch}`))
      if (!commit) throw new InputError('The run has no base branch to update from.')
      if (await isAncestor(repo, commit, head))
        throw new InputError(`The run has all of ${base.branch} already.`)
      act(backend, runId, 'updateFromBase', (run) => {
        const description = `${base.branch} has moved on since this run began, and has been merged into your working folder. Make the two fit.`
        appendTask(
          backend,
          run,
          { kind: 'update', commit },
          { title: `Update from ${base.branch}`, description },
        )
        return `Asked for an update from ${base.branch}.`
      })
    },
  }
}

type Draft = Pick<PlanTask, 'title' | 'description'> & Partial<PlanTask>

/** Added tasks share a last wave, unless that has begun to end. */
function appendTask(
  { store }: Backend,
  run: RunRow,
  origin: TaskRow['origin'],
  draft: Draft,
): TaskRow {
  const tasks = tasksOf(store, run.id)
  const refusal = whyNoMoreTasks({ run, tasks })
  if (refusal) throw new InputError(refusal)
  const prefixOf = ({ kind }: TaskRow['origin']): string =>
    kind === 'update' || kind === 'plan' ? kind : 'follow-up'
  const prefix = prefixOf(origin)
  let number = 1
  while (tasks.some(({ task }) => task.id === `${prefix}-${number}`)) number++
  const task = planSchema.shape.tasks.element.parse({
    id: `${prefix}-${number}`,
    size: 'S',
    ...draft,
  })
  const last = tasks.at(-1)
  const sharesWave =
    last && prefixOf(last.origin) === prefix && last.attempt === 0 && waitsToStart(last)
  const wave = sharesWave ? last.wave : waveCountOf(tasks)
  return addTask(store, run.id, { task, wave, origin, waitsFor: [] })
}

function forComments(path: string, comments: CommentRow[]): Draft {
  const quoted = comments.map(({ line, side, quote, text }) =>
    paragraphs(`Line ${line}${side === 'old' ? ', which the run removed' : ''}:\n> ${quote}`, text),
  )
  const description = paragraphs(
    `The conductor has read \`${path}\` and asks for these changes. Lines may have moved since.`,
    ...quoted,
  )
  return { title: `Address the comments on ${path}`, description, writes: [path] }
}
