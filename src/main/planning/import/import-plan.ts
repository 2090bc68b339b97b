import { InputError } from '../../../shared/input-error.ts'
import type { Plan } from '../../../shared/plan/schema.ts'
import { checkPlan, listErrors } from '../check-plan.ts'
import { readInput } from '../read-input.ts'
import type { Draft, ImportOptions } from './draft.ts'
import { ImportError } from './import-error.ts'
import { readKiro } from './kiro.ts'
import { limitValues, MAX_PLAN_BYTES } from './limits.ts'
import { readOwnFormat } from './own-format.ts'
import { readSpecKit } from './spec-kit.ts'
import { isTaskMaster, readTaskMaster } from './task-master.ts'

export interface ImportedPlan {
  /** Normalised and valid. Its title is empty when the file gives none. */
  plan: Plan
  /** Sentences on what the file left unsaid, and what was taken instead. */
  assumptions: string[]
}

/** Reads Downbeat's JSON, Task Master's tasks.json, or a tasks.md of spec-kit or Kiro. */
export function importPlan(path: string, options: ImportOptions = {}): ImportedPlan {
  const { plan, assumptions } = readDraft(readInput(path, 'plan', MAX_PLAN_BYTES), path, options)
  const checked = checkPlan(plan)
  if (!checked.ok) throw new InputError(`The plan cannot run:\n${listErrors(checked.errors)}`)
  return { plan: checked.plan, assumptions }
}

function readDraft(text: string, path: string, options: ImportOptions): Draft {
  if (text.trim() === '') throw new InputError(`${path} is empty. A plan needs at least one task.`)
  const data =
    /^\s*(\{|\[\s*[{\]])/.test(text) || /\.json$/i.test(path) ? parseJson(text, path) : null
  if (data && isTaskMaster(data)) return readTaskMaster(data, options)
  if (options.tag !== undefined) {
    throw new ImportError('untagged', `${path} is not a Task Master file, so it has no tags.`)
  }
  const draft = data ? readOwnFormat(data) : (readSpecKit(text, options) ?? readKiro(text, options))
  if (draft) return draft
  throw new ImportError(
    'unrecognised',
    `${path} has no tasks that Downbeat can read. Bring its own JSON, Task Master's tasks.json, or a tasks.md with lines such as "- [ ] T001 …" (spec-kit) or "- [ ] 1.1 …" (Kiro).`,
  )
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
