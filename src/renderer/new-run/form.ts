import type { RunSettings } from '../../shared/settings.ts'
import { draftOf, useDraft } from '../state/use-draft.ts'
import type { CommandEdits } from './command-lists.ts'

/** Everything typed for a new run. It is a draft, so closing the dialog or the app loses nothing. */
export interface Form {
  /** Null stands for the most recent repository. */
  repo: string | null
  base: string | null
  spec: string
  /** The spec as it was before a file or an issue took its place. */
  replaced: string | null
  issue: string
  source: 'planner' | 'brought' | 'quick'
  planPath: string
  includeDone: boolean
  tag: string
  settings: Partial<RunSettings>
  /** By the root of the repository that they belong to. */
  commands: Record<string, CommandEdits>
}

const KEY = 'new-run'

export const EMPTY_FORM: Form = {
  repo: null,
  base: null,
  spec: '',
  replaced: null,
  issue: '',
  source: 'planner',
  planPath: '',
  includeDone: false,
  tag: '',
  settings: {},
  commands: {},
}

/** Null until the stored form has arrived. */
export function useForm(): Form | null {
  const [stored, , loaded] = useDraft<Partial<Form>>(null, KEY, {})
  return loaded ? { ...EMPTY_FORM, ...stored } : null
}

export function formIsLoaded(): Promise<void> {
  return draftOf(null, KEY).ready
}

export function changeForm(change: Partial<Form> | ((form: Form) => Partial<Form>)): void {
  const draft = draftOf(null, KEY)
  const form: Form = Object.assign({ ...EMPTY_FORM }, draft.state.value)
  draft.write({ ...form, ...(typeof change === 'function' ? change(form) : change) })
}
