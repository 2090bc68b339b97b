import type { RunSettings } from '../../shared/settings.ts'
import { draftOf, useDraft } from '../state/use-draft.ts'
import type { CommandEdits } from './command-lists.ts'
import type { SpecTexts } from './earlier-texts.ts'

/** Everything typed for a new run. It is a draft, so closing the dialog or the app loses nothing. */
export interface Form extends SpecTexts {
  /** Null stands for the most recent repository. */
  repo: string | null
  base: string | null
  /** The id of the run to follow, and the time to start at, as it was typed. */
  after: string | null
  at: string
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
  after: null,
  at: '',
  spec: '',
  replaced: [],
  read: null,
  issue: '',
  source: 'planner',
  planPath: '',
  includeDone: false,
  tag: '',
  settings: {},
  commands: {},
}

function formOf(stored: unknown): Form {
  const form: Form = Object.assign({ ...EMPTY_FORM }, stored)
  // 0.1.0 kept one replaced text, or null.
  return { ...form, replaced: [form.replaced].flat().filter(Boolean) }
}

/** Null until the stored form has arrived. */
export function useForm(): Form | null {
  const [stored, , loaded] = useDraft<Partial<Form>>(null, KEY, {})
  return loaded ? formOf(stored) : null
}

export function formIsLoaded(): Promise<void> {
  return draftOf(null, KEY).ready
}

export function changeForm(change: Partial<Form> | ((form: Form) => Partial<Form>)): void {
  const draft = draftOf(null, KEY)
  const form = formOf(draft.state.value)
  draft.write({ ...form, ...(typeof change === 'function' ? change(form) : change) })
}
