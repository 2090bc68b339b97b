import { z } from 'zod'
import { InputError } from '../../shared/input-error.ts'
import type { Templates } from '../../shared/naming.ts'
import { type Commands, NEEDS_FILES } from '../../shared/views/repository.ts'
import { branchTemplateProblem, commitTemplateProblem } from './naming/templates.ts'

const listOf = (what: string, example: string) =>
  z
    .array(z.string('must be text').trim().min(1, 'is empty'), {
      error: `must be a list of ${what}, such as ["${example}"]`,
    })
    .optional()

const command = (example: string) =>
  z.string(`must be a shell command, such as "${example}", or null`).trim().min(1, 'is empty')

const words = z.string().trim().min(1, 'is empty')
const checksLike = (example: string) =>
  z
    .array(
      z.union(
        [words, z.strictObject({ run: words, paths: z.array(words).min(1, 'is empty') })],
        `must be a shell command, or { "run": "${example}", "paths": ["packages/api"] }`,
      ),
      { error: `must be a list of shell commands, such as ["${example}"]` },
    )
    .optional()

const envSchema = z
  .record(
    z.string(),
    z.union([z.string(), z.number(), z.boolean()], 'must be text'),
    'must be an object, such as { "PORT": "$DOWNBEAT_PORT" }',
  )
  .transform((variables) => Object.entries(variables).map(([name, value]) => `${name}=${value}`))

const template = (example: string, problemOf: (text: string) => string | undefined) =>
  z
    .string(`must be text, such as "${example}"`)
    .overwrite((text) => text.replaceAll('\r\n', '\n').trim())
    .min(1, 'is empty')
    .superRefine((text, context) => {
      const problem = problemOf(text)
      if (problem) context.addIssue(problem)
    })
    .optional()

const fileSchema = z.strictObject(
  {
    $schema: z.string().optional(),
    setup: listOf('shell commands', 'npm ci'),
    checks: checksLike('npm test'),
    quickChecks: checksLike('npm run lint'),
    teardown: listOf('shell commands', 'docker compose down'),
    env: envSchema.optional(),
    testCommand: command('npx vitest run {files}').includes('{files}', NEEDS_FILES).nullish(),
    tests: listOf('globs', 'test/**/*.test.ts'),
    format: command('npm run format').nullish(),
    copy: listOf('globs', '.env'),
    caches: listOf('paths or globs', '.turbo'),
    protect: listOf('globs', 'migrations/**'),
    allow: listOf('command prefixes', 'npm run'),
    sandbox: z
      .strictObject(
        {
          write: listOf('folders', '~/.cache/tool').default([]),
          hosts: listOf('hosts', 'example.com').default([]),
        },
        'must hold an object, such as { "hosts": ["example.com"] }',
      )
      .optional(),
    templates: z
      .strictObject(
        {
          branch: template('feature/{slug}', branchTemplateProblem),
          commit: template('{type}: {title}', commitTemplateProblem),
        },
        'must hold an object with "branch" or "commit", such as { "branch": "feature/{slug}" }',
      )
      .optional(),
  },
  'must hold an object, such as { "checks": ["npm test"] }',
)

/** The settings that the text gives. A misspelt name is an error: it could turn a check off. */
export function parseDownbeatJson(
  text: string,
  file: string,
): Partial<Commands> & { templates?: Templates } {
  const parsed = fileSchema.safeParse(parseJson(text, file))
  if (!parsed.success) {
    throw new InputError(`${file}: ${parsed.error.issues.map(describe).join('; ')}.`)
  }
  const { $schema: _, checks: full, quickChecks: quick, ...commands } = parsed.data
  const [checks, quickChecks] = [full, quick].map((list) =>
    list?.map((check) => (typeof check === 'string' ? { run: check, paths: undefined } : check)),
  )
  const byCommand = Map.groupBy([...(checks ?? []), ...(quickChecks ?? [])], ({ run }) => run)
  const scoped = [...byCommand].filter(([, entries]) => entries.every(({ paths }) => paths))
  return {
    ...commands,
    ...(checks && { checks: checks.map(({ run }) => run) }),
    ...(quickChecks && { quickChecks: quickChecks.map(({ run }) => run) }),
    ...(scoped.length > 0 && {
      checkPaths: Object.fromEntries(
        scoped.map(([run, entries]) => [run, entries.flatMap(({ paths = [] }) => paths)]),
      ),
    }),
  }
}

function parseJson(text: string, file: string): unknown {
  if (text.includes('\0')) throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`)
  try {
    // `trim` also removes a byte order mark.
    return JSON.parse(text.trim())
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error)
    throw new InputError(`${file} is not valid JSON: ${reason}`)
  }
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code === 'unrecognized_keys' && issue.path.length === 0) {
    const known = Object.keys(fileSchema.shape).slice(1).join(', ')
    return `there is no setting called "${issue.keys.join('" or "')}" (the settings are ${known})`
  }
  return `${z.core.toDotPath(issue.path) || 'the file'} ${issue.message}`
}
