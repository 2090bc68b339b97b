import { posix } from 'node:path'
import { count } from '../../../shared/wording.ts'
import { notesOf, readChecklist, type ChecklistItem } from './checklist.ts'
import { withoutDone, type Draft, type ImportOptions } from './draft.ts'
import { describer } from './limits.ts'
import { namedFiles } from './named-files.ts'

const TASK = /^\[?(T\d+[a-z]*)\]?[:.]?\s+(\S.*)/
const LABELS = /^(?:\*{0,2}\[[^\]]*\]\*{0,2}\s*)+/

interface Step extends ChecklistItem {
  id: string
  sentence: string
  parallel: boolean
  /** The steps of one stage run side by side, after those of the stage before. */
  stage: number
}

function toSteps(items: readonly ChecklistItem[]): Step[] {
  const steps: Step[] = []
  for (const item of items) {
    const [, id = '', text = ''] = TASK.exec(item.text) ?? []
    const parallel = LABELS.exec(text)?.[0].includes('[P]') ?? false
    const last = steps.at(-1)
    const joins = parallel && last?.parallel && last.section === item.section
    const stage = joins ? last.stage : steps.length
    steps.push({ ...item, id, sentence: text.replace(LABELS, '') || text, parallel, stage })
  }
  return steps
}

const statedDependencies = ({ sentence }: Step): string[] =>
  /\bdepends on\b([^);]*)/i.exec(sentence)?.[1]?.match(/\bT\d+[a-z]*/g) ?? []

/** A bare `Table.tsx` means the file of that name which another task gives in full, if only one does. */
function filesOf(steps: readonly Step[]): (step: Step) => string[] {
  const paths = new Set(steps.flatMap(({ sentence }) => namedFiles(sentence)))
  const byName = Map.groupBy(
    [...paths].filter((path) => path.includes('/')),
    (path) => posix.basename(path),
  )
  return (step) => {
    const named = namedFiles(step.sentence)
    const inNotes = step.notes.flatMap(namedFiles).filter((path) => path.includes('/'))
    return [...named, ...inNotes].flatMap((path) => {
      const full = /\.(?:json|toml|md|ya?ml|txt)$/.test(path) ? undefined : byName.get(path)
      return full?.length === 1 ? full : [path]
    })
  }
}

/** Null when the text has no checkboxes with ids such as T001. */
export function readSpecKit(markdown: string, options: ImportOptions): Draft | null {
  const { title, items } = readChecklist(markdown, TASK)
  if (items.length === 0) return null

  const steps = toSteps(items)
  const { kept, assumptions } = withoutDone(steps, options)
  const leftOut = new Set(
    steps.filter((step) => step.done && !options.includeDone).map(({ id }) => id),
  )
  const stages = [...Map.groupBy(kept, ({ stage }) => stage).values()]
  const writes = filesOf(steps)
  const describe = describer()

  const tasks = stages.flatMap((stage, index) =>
    stage.map((step) => ({
      id: step.id,
      title: step.sentence.replace(/ in `?\S+\/\S+$/, '').replaceAll('`', ''),
      description: describe(
        [step.sentence, notesOf(step), step.section && `Part of: ${step.section}`].filter(Boolean),
      ),
      dependsOn: [
        ...(stages[index - 1] ?? []).map(({ id }) => id),
        ...statedDependencies(step).filter((id) => !leftOut.has(id)),
      ],
      writes: writes(step),
    })),
  )
  const unplaced = tasks.filter((task) => task.writes.length === 0).length
  return {
    plan: { title: title.replace(/^tasks:\s*/i, ''), tasks },
    assumptions: [
      ...assumptions,
      'Tasks run in the order listed, and neighbours marked [P] in one phase run side by side. "Depends on" in a task is followed; a separate section on dependencies is not read.',
      'A task writes the files that its text names. Tasks that name the same file take turns, even if marked [P].',
      ...(unplaced > 0
        ? [`No file is named by ${count(unplaced, 'task')}, so none is held for them.`]
        : []),
      'Every task has size M.',
    ],
  }
}
