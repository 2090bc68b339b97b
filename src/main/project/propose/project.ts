export interface Proposal {
  setup: string[]
  checks: string[]
  testCommand?: string
  format?: string
}

/** The files of a commit, with the text of those that tell what kind of project it is. */
export interface Project {
  paths: ReadonlySet<string>
  text: (path: string) => string
}

export const nothing: Proposal = { setup: [], checks: [] }
