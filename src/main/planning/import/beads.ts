import { z } from 'zod'
import { InputError } from '../../../shared/input-error.ts'
import { NO_FILES, withoutDone, type Draft, type ImportOptions } from './draft.ts'
import { describer, limitLines, limitValues } from './limits.ts'
import { linkTasks, nameAll, type Linked } from './links.ts'
import { inShape } from './shape.ts'
import { idSchema, statusSchema, textSchema, withDependencies } from './typed-values.ts'
import { nameLines } from './unread-lines.ts'

const dependencySchema = z.preprocess(
  (value) => (value instanceof Object ? value : { depends_on_id: value }),
  z.object({ depends_on_id: idSchema, type: statusSchema }),
)

const issueSchema = z.preprocess(
  withDependencies,
  z.object({
    id: idSchema,
    title: z.string(),
    description: textSchema,
    design: textSchema,
    notes: textSchema,
    acceptance_criteria: textSchema,
    status: statusSchema,
    issue_type: statusSchema,
    is_template: z.boolean().catch(false),
    dependencies: z.array(dependencySchema),
  }),
)
type Issue = z.infer<typeof issueSchema>

const BLOCKING = ['', 'blocks', 'blocked-by', 'waits-for', 'conditional-blocks']
const PARENT = ['parent-child']

const isDone = ({ status }: Issue): boolean => ['closed', 'done'].includes(status)
const isSetAside = ({ status, is_template }: Issue): boolean =>
  is_template || ['tombstone', 'deferred', 'pinned'].includes(status)

const targetsOf = ({ dependencies }: Issue, types: readonly string[]): string[] =>
  dependencies.filter(({ type }) => types.includes(type)).map((link) => link.depends_on_id)

function parseLine(line: string): unknown {
  limitValues(line)
  try {
    return JSON.parse(line)
  } catch {
    return undefined
  }
}

/** Whether the text has an object on each line, whoever wrote it. */
export const isJsonLines = (text: string): boolean => /^\s*\{.*\}[ \t]*\n\s*\{/.test(text)

/** Beads keeps an issue on each line. */
export function isBeads(text: string): boolean {
  const line = /^[ \t]*\{.*"title".*/m.exec(text)?.[0]
  if (line === undefined || !/^\s*(?:\{.*\}[ \t]*(?:\n|$)|<{7})/.test(text)) return false
  const first = parseLine(line)
  return first instanceof Object && 'id' in first && 'title' in first && !('tasks' in first)
}

function readIssues(text: string): { issues: Map<string, Issue>; assumptions: string[] } {
  limitLines(text)
  const issues = new Map<string, Issue>()
  const repeated = new Set<string>()
  const others = []
  for (const [at, source] of text.split('\n').entries()) {
    if (source.trim() === '') continue
    const place = `Line ${at + 1} of the Beads file`
    if (source.startsWith('<<<<<<<')) {
      throw new InputError(`${place} starts a merge conflict. Resolve it first.`)
    }
    const data = parseLine(source)
    if (!(data instanceof Object)) throw new InputError(`${place} is not a whole JSON object.`)
    if ('_type' in data && data._type !== 'issue') others.push({ line: at + 1, text: '' })
    else {
      const issue = inShape(issueSchema, data, place)
      if (issues.has(issue.id)) repeated.add(issue.id)
      issues.set(issue.id, issue)
    }
  }
  const assumptions = [
    ...(others.length > 0 ? [`${nameLines(others)}: left out, since it is no issue.`] : []),
    ...nameAll('Read the last line of an issue that has several', [...repeated]),
  ]
  return { issues, assumptions }
}

/** The parents of an issue and theirs, nearest first. */
function ancestorsOf(issue: Issue, issues: ReadonlyMap<string, Issue>): Issue[] {
  const found = new Set([issue])
  for (const child of found) {
    for (const id of targetsOf(child, PARENT)) found.add(issues.get(id) ?? issue)
  }
  return [...found].slice(1)
}

export function readBeads(text: string, options: ImportOptions): Draft {
  const { issues, assumptions } = readIssues(text)
  const all = [...issues.values()]
  const parents = new Set(all.flatMap((issue) => targetsOf(issue, PARENT)))
  const isHeading = ({ id, issue_type }: Issue): boolean => issue_type === 'epic' && parents.has(id)
  const { kept, assumptions: done } = withoutDone(
    all
      .filter((issue) => !isSetAside(issue) && !isHeading(issue))
      .map((issue) => ({ ...issue, done: isDone(issue) })),
    options,
  )
  const above = new Map(kept.map((issue) => [issue.id, ancestorsOf(issue, issues)]))
  const under = new Map<string, string[]>([...parents].map((id) => [id, []]))
  for (const [id, ancestors] of above)
    for (const parent of ancestors) under.get(parent.id)?.push(id)

  const circular: string[] = []
  const links = linkTasks(
    all.map((issue): Linked => {
      const { id } = issue
      const ancestors = above.get(id) ?? []
      const blockers = targetsOf(issue, BLOCKING).filter((other) => {
        const isAbove = ancestors.some((parent) => parent.id === other)
        if (isAbove) circular.push(`${id} on ${other}`)
        return issues.has(other) && !isAbove
      })
      // An epic often "depends" on its own children, which says nothing of their order.
      const inherited = ancestors.flatMap((parent) =>
        targetsOf(parent, BLOCKING).filter(
          (other) => issues.has(other) && !under.get(parent.id)?.includes(other),
        ),
      )
      return {
        id,
        fate: above.has(id) ? 'kept' : isDone(issue) && !isHeading(issue) ? 'done' : 'aside',
        stated: blockers,
        derived: [...inherited, ...(under.get(id) ?? [])],
      }
    }),
  )

  const describe = describer()
  const tasks = kept.map((issue) => ({
    id: issue.id,
    title: issue.title,
    description: describe([
      issue.description,
      issue.design,
      issue.notes,
      ...(above.get(issue.id) ?? []).map((parent) =>
        `Part of: ${parent.title}\n${parent.description}`.trim(),
      ),
    ]),
    dependsOn: [...(links.dependsOn.get(issue.id) ?? [])],
    acceptance: [issue.acceptance_criteria],
  }))

  const headings = all.filter((issue) => isHeading(issue) && !isSetAside(issue) && !isDone(issue))
  const named = (test: (link: Issue['dependencies'][number]) => boolean): string[] =>
    [...kept, ...headings].flatMap(({ id, dependencies }) =>
      dependencies
        .filter(test)
        .map((link) => `${id} on ${link.depends_on_id} (${link.type || 'blocks'})`),
    )
  const ordering = [...BLOCKING, ...PARENT]
  return {
    plan: { tasks },
    assumptions: [
      ...done,
      ...assumptions,
      ...nameAll(
        'Left out as deferred, pinned, deleted or a template',
        all.filter(isSetAside).map(({ id }) => id),
      ),
      ...nameAll(
        'A Beads epic with issues under it is a heading, not a task',
        headings.map(({ id }) => id),
      ),
      ...links.assumptions,
      ...nameAll('Dropped the dependency of an issue on its own parent', circular),
      ...nameAll(
        'Dropped a dependency on an issue that the file lacks',
        named((link) => ordering.includes(link.type) && !issues.has(link.depends_on_id)),
      ),
      ...nameAll(
        'Nothing waits because of a link that does not block',
        named(({ type }) => !ordering.includes(type)),
      ),
      ...nameAll(
        'Taken as a plain dependency, whatever its condition',
        named(({ type }) => type === 'conditional-blocks'),
      ),
      ...nameAll(
        'Kept, though marked as blocked',
        kept.filter(({ status }) => status === 'blocked').map(({ id }) => id),
      ),
      'Each Beads issue is a task of size M.',
      NO_FILES,
    ],
  }
}
