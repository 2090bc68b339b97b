import { z } from 'zod'
import { wideningSchema } from '../sandbox.ts'

const strings = z.array(z.string())

/** A repository's settings, as in `downbeat.json`. They are frozen when a run starts. */
export const commandsSchema = z.object({
  setup: strings,
  checks: strings,
  quickChecks: strings,
  /** By command, the globs that a check concerns. One that is not listed concerns everything. */
  checkPaths: z.record(z.string(), strings),
  teardown: strings,
  /** As `NAME=value`. */
  env: strings,
  copy: strings,
  caches: strings,
  /** Runs the test files that `{files}` stands for. */
  testCommand: z.string().nullable(),
  /** Globs of the files that count as tests, in place of the usual names. */
  tests: strings,
  /** Formats the code. Agents are told of it, and may run it. */
  format: z.string().nullable(),
  protect: strings,
  allow: strings,
  sandbox: wideningSchema,
})
export type Commands = z.infer<typeof commandsSchema>

/** What is said of a test command that lacks its placeholder. */
export const NEEDS_FILES = 'must hold {files}, which stands for the test files to run'

export const NO_COMMITS = 'The repository has no commits yet. Make the first one.'

export const NO_COMMANDS: Commands = {
  setup: [],
  checks: [],
  quickChecks: [],
  checkPaths: {},
  teardown: [],
  env: [],
  copy: [],
  caches: [],
  testCommand: null,
  tests: [],
  format: null,
  protect: [],
  allow: [],
  sandbox: { write: [], hosts: [] },
}

/** One line of the preflight. */
export const findingSchema = z.object({
  level: z.enum(['ok', 'info', 'warning', 'error']),
  text: z.string(),
})
export type PreflightFinding = z.infer<typeof findingSchema>

export const repositoryViewSchema = z.object({
  root: z.string(),
  name: z.string(),
  /** The base. Its branch is null on a detached HEAD, and its commit null before the first one. */
  branch: z.string().nullable(),
  commit: z.string().nullable(),
  branches: strings,
  commands: commandsSchema,
  source: z.enum(['downbeat.json', 'proposed']),
  /** Whether the conductor has agreed to exactly these commands before. */
  consented: z.boolean(),
  /** Warnings, and the instructions, hooks and MCP servers that each role gets. */
  findings: z.array(findingSchema),
})
export type RepositoryView = z.infer<typeof repositoryViewSchema>
