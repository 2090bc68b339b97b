import type { Naming } from '../../../shared/naming.ts'
import { listInProse } from '../../../shared/wording.ts'
import { fill, PLACEHOLDER } from './fill.ts'
import { subjectIn, typeOf, wrapBody } from './subject.ts'

/** Names the task's row in its commit, so that a replay can tell what has landed. */
export const TASK_TRAILER = 'Downbeat-Task'

const OF_BRANCH = ['slug', 'type', 'ticket'] as const
const OF_COMMIT = ['subject', 'title', 'summary', 'type', 'ticket', 'task', 'run'] as const
type Values<Names extends readonly string[]> = Record<Names[number], string>

const MAX_SLUG = 48
/** The rules of `git check-ref-format --branch`, and what a file's name cannot hold on Windows. */
const NO_BRANCH =
  /[\p{Cc}\s~^:?*[\\"<>|]|\.\.|\/\/|(?:^|\/)\.|\.lock(?:\/|$)|^[-/]|[./]$|^(?:HEAD|@)$|^refs\//u
const TRAILER_LINE = /^([A-Za-z][\w-]*): (.*)$/

export function branchTemplateProblem(template: string): string | undefined {
  const sample = template.replace(PLACEHOLDER, 'x')
  const [fault] = NO_BRANCH.exec(sample) ?? []
  return (
    placeholderProblem(template, OF_BRANCH) ??
    (fault && `gives a name that git refuses for a branch, because of ${JSON.stringify(fault)}`)
  )
}

export const commitTemplateProblem = (template: string): string | undefined =>
  template.toLowerCase().includes(`${TASK_TRAILER.toLowerCase()}:`)
    ? `must leave out the ${TASK_TRAILER} trailer, which is always added`
    : placeholderProblem(template, OF_COMMIT)

function placeholderProblem(template: string, known: readonly string[]): string | undefined {
  const stray = /\{[^{}\n]*\}?|\}/.exec(
    template.replace(PLACEHOLDER, (whole, name: string) => (known.includes(name) ? '' : whole)),
  )?.[0]
  const all = known.map((name) => `{${name}}`)
  return stray && `has ${stray}, but its placeholders are ${listInProse(all, all.length)}`
}

/** A ticket that the run does not have takes its brackets and its separator along. */
const withoutTicket = (template: string): string =>
  template
    .replace(/^[A-Za-z][\w-]*: \{ticket\}$\n?/gm, '')
    .replace(/\(\{ticket\}\)(?=!?:)/g, '')
    .replace(/[-_/ ]*[[(]?\{ticket\}[\])]?$/gm, '')
    .replace(/[[(]?\{ticket\}[\])]?[-_/: ]*/g, '')

export function branchNameFor(title: string, naming?: Naming): string {
  const { branch = 'downbeat/{slug}', ticket = null } = naming ?? {}
  const words = (ticket && branch.includes('{ticket}') ? title.replace(ticket, '') : title)
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['run']
  const values: Values<typeof OF_BRANCH> = {
    slug: Array.from(words.join('-')).slice(0, MAX_SLUG).join('').replace(/-$/, ''),
    type: typeOf({ title, paths: [] }),
    ticket: ticket ?? '',
  }
  const name = fill(ticket ? branch : withoutTicket(branch), values)
  return name === '' || NO_BRANCH.test(name) ? `downbeat/${values.slug}` : name
}

type TaskFacts = Pick<Values<typeof OF_COMMIT>, 'title' | 'summary' | 'task' | 'run'> & {
  paths: readonly string[]
}

/**
 * Only the template gives trailers, and never an agent's summary. They are kept apart, so that they
 * can share the last paragraph with Downbeat's own: git reads no other.
 */
export function taskMessage(
  { paths, ...facts }: TaskFacts,
  naming?: Naming,
): { message: string; trailers: Record<string, string[]> } {
  const { commit = '{subject}\n\n{summary}', ticket = null, style } = naming ?? {}
  const title = facts.title.replace(/\s+/g, ' ')
  const values: Values<typeof OF_COMMIT> = {
    ...facts,
    title,
    subject: style ? subjectIn(style, { title, paths, ticket }) : title,
    summary: style?.prefix === 'conventional' ? wrapBody(facts.summary) : facts.summary,
    type: typeOf({ title, paths }),
    ticket: ticket ?? '',
  }
  const [subject = '', ...rest] = commit.split(/\n\s*\n/)
  const lastLines = rest.at(-1)?.split('\n') ?? []
  const hasTrailers = lastLines.every((line) => TRAILER_LINE.test(line))
  const write = (template: string): string =>
    fill(ticket ? template : withoutTicket(template), values).trim()

  const trailers = new Map<string, string[]>()
  for (const line of hasTrailers ? lastLines : []) {
    const [, key = '', template = ''] = TRAILER_LINE.exec(line) ?? []
    const value = write(template)
    if (value) trailers.set(key, [...(trailers.get(key) ?? []), value])
  }
  const body = (hasTrailers ? rest.slice(0, -1) : rest).map(write).filter(Boolean)
  return {
    message: [write(subject) || title, ...body].join('\n\n'),
    trailers: Object.fromEntries(trailers),
  }
}
