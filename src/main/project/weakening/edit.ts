import type { Change } from '../../git/changed-files.ts'

export interface Weakening {
  kind: 'deleted-test' | 'skipped-test' | 'focused-test' | 'edited-check' | 'edited-config'
  path: string
  /** A whole sentence for the conductor. */
  text: string
}

/** A changed file with its text on both sides, which is empty where it does not exist. */
export interface Edit extends Change {
  before: string
  after: string
}
