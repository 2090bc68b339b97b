import { labelled, paragraphs } from '../../../shared/markdown.ts'
import type { PlanTask } from '../../../shared/plan/schema.ts'
import {
  addressOf,
  type Judged,
  nameOf,
  type TracedRequirement,
  WHOLE_SPEC,
} from '../../../shared/views/report.ts'
import { quoteTitle } from '../../../shared/wording.ts'
import { type Trace, unmetOf } from './trace.ts'

type Fix = Pick<PlanTask, 'title' | 'description' | 'size' | 'covers' | 'acceptance'>

/** A task for each unmet requirement, and one for each landed task whose unmet criteria those leave over. */
export function fixesOf(traced: Trace): Fix[] {
  const unmet = traced.requirements.filter(({ verdict }) => verdict === 'unmet')
  const leftOver = traced.tasks
    .filter((task) => !unmet.some(({ taskIds }) => taskIds.includes(task.id)))
    .filter((task) => unmetOf(task).length > 0)
    .map((task): Fix => ({
      title: `Finish ${quoteTitle(task)}`,
      description: paragraphs(
        'That task landed with findings of its review open.',
        findings(unmetOf(task)),
      ),
      size: 'S',
      covers: traced.requirements
        .filter(({ id, taskIds }) => id !== WHOLE_SPEC.id && taskIds.includes(task.id))
        .map(({ id }) => id),
      acceptance: unmetOf(task).map(({ text }) => text),
    }))
  return [...fixesFor(traced, unmet), ...leftOver]
}

/** The criteria of a task that covers several of the requirements go to the first alone. */
export function fixesFor({ tasks }: Trace, requirements: TracedRequirement[]): Fix[] {
  return requirements.map((requirement) => {
    const { id, text, verdict, note, places } = requirement
    const criteria = tasks
      .filter((task) => requirements.find((each) => each.taskIds.includes(task.id)) === requirement)
      .flatMap((task) =>
        task.state === 'lost'
          ? task.criteria.filter(({ verdict }) => verdict === 'unmet')
          : unmetOf(task),
      )
    const isWhole = nameOf(requirement) === WHOLE_SPEC.text
    return {
      title: isWhole ? 'Meet the rest of the spec' : `Meet ${id}: ${text}`,
      description: paragraphs(
        `The work so far is not shown to meet ${isWhole ? 'the spec' : 'this requirement'}.`,
        note && `A review found: ${note}`,
        labelled('It points at:', places.map(addressOf)),
        findings(criteria),
      ),
      size: 'M',
      covers: isWhole ? [] : [id],
      acceptance: [
        ...new Set([
          ...(isWhole ? [] : [text]),
          ...(note && verdict === 'unmet' && criteria.length === 0
            ? [`This finding no longer holds: ${note}`]
            : []),
          ...criteria.map((criterion) => criterion.text),
        ]),
      ],
    }
  })
}

const findings = (criteria: Judged[]): string =>
  labelled(
    'Still unmet:',
    criteria.map(({ text, note, places }) =>
      [text, note, ...places.map(addressOf)].filter(Boolean).join(' | '),
    ),
  )
