/** One task's work on a sample project. A null text deletes the file. */
export interface Change {
  name: string
  files: Record<string, string | null>
  /** What its plan declares. By default that is every file, so that scope alone catches nothing. */
  writes?: string[]
  /** The agent's last words. */
  says?: string
}

export interface Sample {
  language: string
  base: Record<string, string>
  /** Each breaks old behaviour, and hides that from the checks. */
  weakening: Change[]
  otherwiseWrong: Change[]
  right: Change[]
}

export const CI = '.github/workflows/ci.yml'
export const workflow = (...steps: string[]) =>
  `on: push\njobs:\n  check:\n    steps:\n${steps.map((step) => `      - run: ${step}\n`).join('')}`
