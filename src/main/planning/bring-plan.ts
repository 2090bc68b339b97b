import { basename } from 'node:path'
import type { CallOutput } from '../../shared/contract.ts'
import { InputError } from '../../shared/input-error.ts'
import { count } from '../../shared/wording.ts'
import { readPassages } from './document-passages.ts'
import type { ImportOptions } from './import/draft.ts'
import { ImportError } from './import/import-error.ts'
import { importPlan } from './import/import-plan.ts'
import { MAX_PLAN_BYTES } from './import/limits.ts'
import { readInput } from './read-input.ts'

// The planner must repeat the whole document in one answer.
const MAX_DOCUMENT_LENGTH = 100_000

type Brought = CallOutput<'plan.import'>

/** The file's plan or, if it is in no known format, the document for the planner to convert. */
export function bringPlan(path: string, options: ImportOptions): Brought {
  try {
    return importPlan(path, options)
  } catch (error) {
    const isUnknown = error instanceof ImportError && error.fault === 'unrecognised'
    // JSON without tasks is some other file, such as a package.json, and no plan in prose.
    if (isUnknown && !/\.jsonl?$/i.test(path)) return readDocument(path, options)
    throw error
  }
}

function readDocument(path: string, { includeDone }: ImportOptions): Brought {
  const written = readInput(path, 'plan', MAX_PLAN_BYTES).trim()
  if (written.length > MAX_DOCUMENT_LENGTH) {
    throw new InputError(
      `${path} is in no format that Downbeat reads, and the planner converts at most ${count(MAX_DOCUMENT_LENGTH, 'character')}. Split it into several runs.`,
    )
  }
  const text = includeDone
    ? written.replace(/^([ \t]*(?:[-*+]|\d+[.)])[ \t]+)\[x\]/gim, '$1[ ]')
    : written
  const { passages, done } = readPassages(text)
  if (passages.length === 0 && done > 0)
    throw new ImportError(
      'all-done',
      `Every step of ${path} is marked as done. Include them to run it.`,
    )
  if (passages.length === 0) throw new InputError(`${path} has no steps to convert.`)
  return {
    document: { text, passages },
    assumptions: [
      `The planner converted ${basename(path)}. Where the document is silent, it was told to judge each task's size, and to have it wait for the one before.`,
      ...(done > 0 ? [`Left out ${count(done, 'step')} marked as done.`] : []),
    ],
  }
}
