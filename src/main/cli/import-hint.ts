import { ImportError, type ImportFault } from '../planning/import/import-error.ts'

const HINTS: Partial<Record<ImportFault, string>> = {
  unrecognised: ' The planner can convert a plan in prose: downbeat run SPEC --plan PLAN --convert',
  'all-done': ' The option is --include-done.',
  'unknown-tag': ' The option is --tag.',
  untagged: ' Leave out --tag.',
}

/** An importer's refusal is worded for the console too, so the flag that mends it is added here. */
export const importHint = (error: unknown): string =>
  (error instanceof ImportError && HINTS[error.fault]) || ''
