import { InputError } from '../../../shared/input-error.ts'
import type { Plan } from '../../../shared/plan/schema.ts'
import { checkPlan, listErrors } from '../check-plan.ts'
import { readInput } from '../read-input.ts'
import { isBeads, isJsonLines, readBeads } from './beads.ts'
import { readBox, readChecklist } from './checklist.ts'
import type { Draft, ImportOptions } from './draft.ts'
import { ImportError } from './import-error.ts'
import { limitBoxes, limitLines, limitValues, MAX_PLAN_BYTES } from './limits.ts'
import { NUMBERED_TASK, readNumbered } from './numbered.ts'
import { readOwnFormat } from './own-format.ts'
import { readSpecKit, SPEC_KIT_TASK } from './spec-kit.ts'
import { isTaskMaster, readTaskMaster } from './task-master.ts'

export interface ImportedPlan {
  /** Normalised and valid. Its title is empty when the file gives none. */
  plan: Plan
  /** Sentences on what the file left unsaid, and what was taken instead. */
  assumptions: string[]
}

/** Reads Downbeat's JSON, Task Master's, Beads' issues.jsonl, or a tasks.md of spec-kit, Kiro or OpenSpec. */
export function importPlan(path: string, options: ImportOptions = {}): ImportedPlan {
  const { plan, assumptions } = readDraft(readInput(path, 'plan', MAX_PLAN_BYTES), path, options)
  const checked = checkPlan(plan)
  if (!checked.ok) throw new InputError(`The plan cannot run:\n${listErrors(checked.errors)}`)
  return { plan: checked.plan, assumptions }
}

function readDraft(text: string, path: string, options: ImportOptions): Draft {
  if (text.trim() === '') throw new InputError(`${path} is empty. A plan needs at least one task.`)
  const beads = isBeads(text)
  const isJson = /^\s*(\{|\[\s*(\{|\]\s*$))/.test(text) || /\.json$/i.test(path)
  const data = isJson && !beads && !isJsonLines(text) ? parseJson(text, path) : null
  if (data && isTaskMaster(data)) return readTaskMaster(data, options)
  if (options.tag !== undefined) {
    throw new ImportError('untagged', `${path} is not a Task Master file, so it has no tags.`)
  }
  if (beads) return readBeads(text, options)
  const draft = data ? readOwnFormat(data) : readMarkdown(text, path, options)
  if (draft) return draft
  throw new ImportError(
    'unrecognised',
    `${path} has no tasks that Downbeat can read. Bring its own JSON, Task Master's tasks.json, Beads' issues.jsonl, or a tasks.md with lines such as "- [ ] T001 …" (spec-kit) or "- [ ] 1.1 …" (Kiro, OpenSpec).`,
  )
}

/** The kind of id that more boxes have decides the format, and the other boxes are named as left out. */
function readMarkdown(text: string, path: string, options: ImportOptions): Draft | null {
  limitLines(text)
  limitBoxes(
    text.split('\n').flatMap((line) => {
      const box = readBox(line)
      const hasId = box && (SPEC_KIT_TASK.test(box.text) || NUMBERED_TASK.test(box.text))
      return hasId && (options.includeDone || !box.done) ? box : []
    }),
  )
  const specKit = readChecklist(text, SPEC_KIT_TASK)
  const numbered = specKit.others.filter(
    (other) => !other.quoted && NUMBERED_TASK.test(readBox(other.text)?.text ?? ''),
  )
  if (numbered.length > specKit.items.length) {
    return readNumbered(readChecklist(text, NUMBERED_TASK), path, options)
  }
  return specKit.items.length > 0 ? readSpecKit(specKit, options) : null
}

function parseJson(text: string, path: string): object {
  limitValues(text)
  try {
    const data: unknown = JSON.parse(text)
    if (data instanceof Object) return data
  } catch (error) {
    throw new InputError(
      `${path} is not valid JSON: ${error instanceof Error ? error.message : ''}`,
    )
  }
  throw new InputError(`${path} holds no plan. It should be an object with "tasks".`)
}
