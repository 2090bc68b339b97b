import { posix } from 'node:path'
import { count, listInProse } from '../../../shared/wording.ts'
import { notesOf, sectionOf, type Checklist, type ChecklistItem } from './checklist.ts'
import { withoutDone, type Draft, type ImportOptions } from './draft.ts'
import { describer } from './limits.ts'
import { namedFiles } from './named-files.ts'
import { orderSteps, type Staged } from './order.ts'
import { keyOf, T_IDS } from './references.ts'
import { readStatements } from './statements.ts'
import { joinTests, type Join } from './tests-first.ts'
import { unreadTasks } from './unread-lines.ts'

export const SPEC_KIT_TASK =
  /^\[?(T-?\d+(?:\.\d+)*(?:-?[a-zA-Z]+\d*)?)\]?(?:[:.]?\s+(?:[-–—]\s+)?|[:：]|(?=\[))(\S.*)/
const LABELS = /^(?:\*{0,2}\[[^\]]*\](?!\()\*{0,2}\s*)+/

interface Step extends ChecklistItem, Staged {
  sentence: string
  parallel: boolean
}

function toSteps(items: readonly ChecklistItem[]): Step[] {
  const steps: Step[] = []
  for (const item of items) {
    const [, id = '', text = ''] = SPEC_KIT_TASK.exec(item.text) ?? []
    const parallel = /\[p\]/i.test(LABELS.exec(text)?.[0] ?? '')
    const last = steps.at(-1)
    const joins = parallel && last?.parallel && sectionOf(last) === sectionOf(item)
    const stage = joins ? last.stage : steps.length
    steps.push({ ...item, id, sentence: text.replace(LABELS, '') || text, parallel, stage })
  }
  return steps
}

/** A bare `Table.tsx` means the file of that name which another task gives in full, if only one does. */
function filesOf(steps: readonly Step[]): (step: Step) => string[] {
  const paths = new Set(steps.flatMap(({ sentence }) => namedFiles(sentence)))
  const byName = Map.groupBy(
    [...paths].filter((path) => path.includes('/')),
    (path) => posix.basename(path),
  )
  return (step) => {
    const named = namedFiles(step.sentence)
    const inNotes = step.notes
      .flatMap(({ text }) => namedFiles(text))
      .filter((path) => path.includes('/'))
    return [...named, ...inNotes].flatMap((path) => {
      const full = /\.(?:json|toml|md|ya?ml|txt)$/.test(path) ? undefined : byName.get(path)
      return full?.length === 1 ? full : [path]
    })
  }
}

function joinFindings(byHost: ReadonlyMap<Step | undefined, Join<Step>[]>): string[] {
  return [...byHost].map(([host, joins]) => {
    const tests = listInProse(
      joins.map(({ test }) => test.id),
      Infinity,
    )
    return host
      ? `Joined ${tests} to ${host.id}: tests that are written first cannot pass the checks without their code.`
      : `No work follows the tests of ${tests}, which are to be written first. They land only if they pass.`
  })
}

export function readSpecKit(checklist: Checklist, options: ImportOptions): Draft {
  const steps = toSteps(checklist.items)
  const { kept, assumptions } = withoutDone(steps, options)
  const isKept = new Set(kept)
  const joins = joinTests(steps, isKept)
  const byHost = Map.groupBy(joins, ({ host }) => host)
  const hosts = new Map(joins.map(({ test, host }) => [test, host]))
  const planned = kept.filter((step) => !hosts.get(step))

  const order = orderSteps(
    // Tests of a whole phase wait for all of it, so their task leaves its neighbours' stage.
    planned.map((step) => ({
      id: step.id,
      stage: byHost.get(step)?.some(({ needsAll }) => needsAll) ? -step.line : step.stage,
    })),
    readStatements(steps, checklist.others, T_IDS),
    new Map(steps.map((step) => [step.id, isKept.has(step) ? [(hosts.get(step) ?? step).id] : []])),
  )
  const writes = filesOf(steps)
  const describe = describer()
  const tasks = planned.map((step) => {
    const tests = byHost.get(step)?.map(({ test }) => test) ?? []
    const section = sectionOf(step)
    return {
      id: step.id,
      title: step.sentence.replace(/ in `?\S+\/\S+$/, '').replaceAll('`', ''),
      description: describe([
        step.sentence,
        notesOf(step),
        tests.length > 0 ? 'Write these tests first, and leave them passing:' : '',
        ...tests.map((test) => `${test.id} ${test.sentence}\n${notesOf(test)}`.trim()),
        section ? `Part of: ${section.text}` : '',
      ]),
      dependsOn: order.dependsOn.get(step.id),
      writes: [step, ...tests].flatMap(writes),
    }
  })

  const keys = new Set(steps.map(({ id }) => keyOf(id)))
  const unplaced = tasks.filter((task) => task.writes.length === 0).length
  return {
    plan: { title: checklist.title.replace(/^tasks:\s*/i, ''), tasks },
    assumptions: [
      ...assumptions,
      ...unreadTasks(
        checklist,
        (id) => keys.has(keyOf(id)),
        steps.filter((step) => !isKept.has(step)),
      ),
      ...order.assumptions,
      ...joinFindings(byHost),
      'Tasks run in the order listed, and neighbours marked [P] in one phase run side by side unless one depends on another.',
      'A task writes the files that its text names. Tasks that name the same file take turns, even if marked [P].',
      ...(unplaced > 0
        ? [`No file is named by ${count(unplaced, 'task')}, so none is held for them.`]
        : []),
      'Every task has size M.',
    ],
  }
}
