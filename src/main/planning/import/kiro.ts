import { count } from '../../../shared/wording.ts'
import { notesOf, readChecklist, type ChecklistItem } from './checklist.ts'
import { NO_FILES, withoutDone, type Draft, type ImportOptions } from './draft.ts'
import { describer } from './limits.ts'

const NUMBERED = /^(\d+(?:\.\d+)*)\\?[.)]?\s+(\S.*)/

interface Step extends ChecklistItem {
  id: string
  title: string
  /** The numbered items that it is part of, outermost first. */
  parents: Step[]
}

/** `_Requirements: 2.1, 3.4_` cites the spec, although the numbers look like those of tasks. */
const requirementsOf = (step: Step): string[] =>
  /Requirements?[_*]*:(.*)/i.exec(notesOf(step))?.[1]?.match(/\d+(?:\.\d+)*/g) ?? []

/** Null when the text has no numbered checkboxes. */
export function readKiro(markdown: string, options: ImportOptions): Draft | null {
  const { title, items } = readChecklist(markdown, NUMBERED)
  if (items.length === 0) return null

  const steps: Step[] = []
  for (const item of items) {
    const [, id = '', text = ''] = NUMBERED.exec(item.text) ?? []
    const last = steps.at(-1)
    const parents = (last ? [...last.parents, last] : []).filter((above) =>
      id.startsWith(`${above.id}.`),
    )
    steps.push({ ...item, id, title: text, parents })
  }
  const groups = new Set(steps.flatMap(({ parents }) => parents))
  const { kept, assumptions } = withoutDone(
    steps.filter((step) => !groups.has(step)),
    options,
  )

  const describe = describer()
  const tasks = kept.map((step, index) => ({
    id: step.id,
    title: step.title,
    description: describe([
      ...step.parents.map((parent) => `Part of: ${parent.title}\n${notesOf(parent)}`.trim()),
      notesOf(step),
    ]),
    dependsOn: kept.slice(Math.max(0, index - 1), index).map(({ id }) => id),
    covers: requirementsOf(step),
  }))
  const optional = kept.filter((step) => step.optional).length
  return {
    plan: { title: title.replace(/^implementation plan\b(?:\s+for\b|\s*[:–—-])?/i, ''), tasks },
    assumptions: [
      ...assumptions,
      'Kiro lists tasks in the order to do them and gives no dependencies, so each waits for the one before. Refine the plan to find what can run side by side.',
      ...(groups.size > 0
        ? ['An item with numbered items under it is a heading, not a task.']
        : []),
      ...(optional > 0 ? [`Kept ${count(optional, 'task')} marked as optional.`] : []),
      'Every task has size M.',
      NO_FILES,
    ],
  }
}
