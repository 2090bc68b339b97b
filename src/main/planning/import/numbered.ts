import { basename, dirname, resolve } from 'node:path'
import { count, listInProse } from '../../../shared/wording.ts'
import { notesOf, sectionOf, type Checklist, type ChecklistItem, type Line } from './checklist.ts'
import { NO_FILES, withoutDone, type Draft, type ImportOptions } from './draft.ts'
import { describer } from './limits.ts'
import { nameAll } from './links.ts'
import { orderSteps, type Staged } from './order.ts'
import { NUMBERS, referencesIn, spellOut, TASK_NUMBERS, type Reference } from './references.ts'
import { inWaves, readWaves } from './stated-waves.ts'
import { readStatements } from './statements.ts'
import { quoteLines, unreadTasks } from './unread-lines.ts'

export const NUMBERED_TASK =
  /^(\d+[a-z]?(?:\.(?:\d+[a-zA-Z]?|[a-zA-Z](?![a-zA-Z])))*)(?:\\?[.):]?(\\?\*)?\s+(?:[-–—]\s+)?|[.:：、](?=\p{L}))(\S.*)/u

interface Step extends ChecklistItem, Staged {
  title: string
  parallel: boolean
  /** The numbered items that it is part of, outermost first. */
  parents: Step[]
}

function toSteps(items: readonly ChecklistItem[]): Step[] {
  const steps: Step[] = []
  for (const item of items) {
    const [, id = '', star, text = ''] = NUMBERED_TASK.exec(item.text) ?? []
    const last = steps.at(-1)
    const parents = (last ? [...last.parents, last] : []).filter((above) =>
      id.startsWith(`${above.id}.`),
    )
    const title = text.replace(/^(?:\(P\)|\[P\])\s+/, '')
    const parallel = title !== text
    const isBeside = last?.parents.at(-1) === parents.at(-1) && last?.headings === item.headings
    const stage = parallel && last?.parallel && isBeside ? last.stage : steps.length
    const optional = item.optional || Boolean(star)
    steps.push({ ...item, id, title, parents, parallel, stage, optional })
  }
  return steps
}

/** `_Requirements: 2.1, 3.4_` cites the spec, although the numbers look like those of tasks. */
const citations = (step: Step): (Line & { range: Reference })[] =>
  [step, ...step.notes].flatMap(({ line, text }) => {
    const cited = /(?:Requirements?[_*]*\s?[:：]|Validates:[_* ]*Requirements?)(.*)/i.exec(
      text,
    )?.[1]
    const numbers = cited?.replace(/\([^()]*\)|depends.*/gi, '') ?? ''
    return referencesIn(numbers, NUMBERS).map((range) => ({ line, text, range }))
  })

/** Both tools number their boxes. OpenSpec groups them under numbered headings, Kiro under boxes. */
function toolOf(steps: readonly Step[], path: string): 'Kiro' | 'OpenSpec' {
  if (/[\\/]openspec[\\/]changes[\\/]/i.test(path)) return 'OpenSpec'
  if (/[\\/]\.kiro[\\/]/.test(path) || steps.some((step) => citations(step).length > 0))
    return 'Kiro'
  const isUnderItsNumber = ({ id, headings }: Step): boolean =>
    headings.some(({ text }) => id.startsWith(`${Number.parseInt(text)}.`))
  return steps.some(isUnderItsNumber) ? 'OpenSpec' : 'Kiro'
}

/** An OpenSpec change is named by its folder; its list has no title, or the same as every other. */
function titleOf({ title }: Checklist, path: string): string {
  const own = title.replace(
    /^(?:implementation (?:plan|tasks)\b|tasks\b(?!\s+(?!for\b)\w))(?:\s+for\b|\s*[:–—-])?/i,
    '',
  )
  return own.trim() === '' && /[\\/]changes[\\/].+[\\/]/.test(path) ? basename(dirname(path)) : own
}

/** The `tasks.md` of Kiro and of OpenSpec. */
export function readNumbered(checklist: Checklist, path: string, options: ImportOptions): Draft {
  const steps = toSteps(checklist.items)
  const groups = new Set(steps.flatMap(({ parents }) => parents))
  const { kept, assumptions } = withoutDone(
    steps.filter((step) => !groups.has(step)),
    options,
  )
  const used = new Set(kept.flatMap((step) => [...step.parents, step]))
  const doers = new Map<string, string[]>(steps.map(({ id }) => [id, []]))
  for (const step of kept)
    for (const { id } of [...step.parents, step]) doers.get(id)?.push(step.id)
  const graph = readWaves(checklist.others)
  const read = new Set(graph?.lines)
  const prose = checklist.others.filter((line) => !read.has(line))
  const order = orderSteps(
    graph ? inWaves(kept, graph.waves) : kept,
    readStatements(steps, prose, TASK_NUMBERS),
    doers,
  )

  const tool = toolOf(steps, resolve(path))
  const cited = new Map([...used].map((step) => [step, citations(step)]))
  const describe = describer()
  const tasks = kept.map((step) => {
    const section = tool === 'OpenSpec' && sectionOf(step)
    return {
      id: step.id,
      title: step.title,
      description: describe([
        section ? `Part of: ${section.text}` : '',
        ...step.parents.map((parent) => `Part of: ${parent.title}\n${notesOf(parent)}`.trim()),
        notesOf(step),
      ]),
      dependsOn: order.dependsOn.get(step.id),
      covers: [...step.parents, step]
        .flatMap((citing) => cited.get(citing) ?? [])
        .flatMap(({ range }) => spellOut(range) ?? [range.from, range.to]),
    }
  })

  const leftOut = steps.filter((step) => !used.has(step))
  const finished = leftOut.filter(({ done }) => !done).map(({ id }) => id)
  const optional = kept.filter((step) => step.optional).length
  const facts = [
    finished.length > 0 &&
      `Left out ${listInProse(finished, Infinity)}: not ticked, but every numbered item under it is.`,
    ...nameAll(
      'The waves name an id that the file lacks',
      graph?.waves.flat().filter((id) => !doers.has(id)) ?? [],
    ),
    graph
      ? "Tasks run in the file's waves. A task in none of them waits for those listed above it."
      : `${tool} lists tasks in the order to do them, so each waits for the one before. Refine the plan to find what can run side by side.`,
    !graph && kept.some(({ parallel }) => parallel) && 'Neighbours marked (P) run side by side.',
    groups.size > 0 && 'An item with numbered items under it is a heading, not a task.',
    optional > 0 && `Kept ${count(optional, 'task')} marked as optional.`,
    'Every task has size M.',
    NO_FILES,
  ]
  return {
    plan: { title: titleOf(checklist, resolve(path)), tasks },
    assumptions: [
      ...assumptions,
      ...unreadTasks(checklist, (id) => doers.has(id), leftOut),
      ...order.assumptions,
      ...quoteLines(
        [...cited.values()].flat().filter(({ range }) => !spellOut(range)),
        'cites a range of requirements that cannot be spelt out, so only its ends are covered',
      ),
      ...facts.filter((fact) => fact !== false),
    ],
  }
}
