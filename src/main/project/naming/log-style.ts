import { join } from 'node:path'
import type { LogStyle } from '../../../shared/naming.ts'
import type { Repository } from '../../git/repository.ts'
import { gitValue } from '../../git/run-git.ts'
import { recentSubjects } from '../../git/subjects.ts'
import { readText } from '../../prompts/read-text.ts'

export const CONVENTIONAL =
  /^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\(([^()]+)\))?!?: /
export const TICKET = /\b(?!(?:UTF|SHA|ISO|RFC|CVE|AES|TLS|HTTP)-)([A-Z][A-Z\d]{1,9})-\d+\b/
const AREA = /^([\w./@-]+): /
const BRACKET = /^\[([\w./@ -]+)\] /
const LEADING_TICKET = new RegExp(`^[[(]?${TICKET.source}[\\])]?(?::| -)? `)
const TRAILING_TICKET = new RegExp(` [[(]${TICKET.source}[\\])]$`)
const BY_A_TOOL = /^(?:Merge |Revert "|fixup! |squash! |Bump \S+ from |v?\d+\.\d+\.\d+)/
const WANTS_CONVENTIONAL = /\bfeat\b|commitlint|commitizen|conventional|\bcog verify/i

/** Fewer subjects than this share a habit by chance. */
const ENOUGH = 3

export async function readLogStyle(
  repo: Repository,
  commit: string,
  env: NodeJS.ProcessEnv,
): Promise<LogStyle> {
  const findHooks = ['rev-parse', '--path-format=absolute', '--git-path', 'hooks']
  const [subjects, hooks] = await Promise.all([
    recentSubjects(repo, commit, 60),
    gitValue(repo.root, findHooks, { asUser: env }),
  ])
  const hook = readText(join(hooks, 'commit-msg'))
  // A manager's hook only hands over to what its own file names.
  const managed = ['.husky/commit-msg', '.pre-commit-config.yaml', 'lefthook.yml']
  const rules = hook ? [hook, ...managed.map((path) => readText(join(repo.root, path)))] : []
  return styleOf(subjects, WANTS_CONVENTIONAL.test(rules.join('\n')))
}

/** A hook may be newer than most of the log, so it outweighs the log. */
export function styleOf(log: readonly string[], hookWantsConventional = false): LogStyle {
  const subjects = log.filter((subject) => !BY_A_TOOL.test(subject))
  const isUsual = (pattern: RegExp, among: string[], least = ENOUGH): boolean => {
    const { length } = among.filter((subject) => pattern.test(subject))
    return length >= least && length > among.length / 2
  }
  const bare = subjects.map((each) => each.replace(LEADING_TICKET, '').replace(TRAILING_TICKET, ''))
  const prefixes = [
    ['conventional', CONVENTIONAL, hookWantsConventional || isUsual(CONVENTIONAL, bare, 1)],
    ['area', AREA, isUsual(AREA, bare)],
    ['bracket', BRACKET, isUsual(BRACKET, bare)],
    ['ticket', /^/, isUsual(LEADING_TICKET, subjects, 2)],
  ] as const
  const [prefix, pattern] = prefixes.find(([, , holds]) => holds) ?? (['none', /^/] as const)

  const following = bare.filter((subject) => pattern.test(subject))
  const areas = following.flatMap((subject) => pattern.exec(subject)?.[1] ?? [])
  const words = following.map((subject) => subject.replace(pattern, '').replace(LEADING_TICKET, ''))
  const least = prefix === 'none' ? ENOUGH : 1
  const capital = isUsual(/^\p{Lu}/u, words, least)
  const small = !capital && (prefix === 'conventional' || isUsual(/^\p{Ll}/u, words, least))
  return {
    prefix,
    areas: byFrequency(areas.filter((area) => !TICKET.test(area))),
    needsArea: areas.length > 0 && areas.length >= following.length * 0.9,
    projects: byFrequency(subjects.flatMap((subject) => TICKET.exec(subject)?.[1] ?? [])),
    ticketForm: ticketFormOf(subjects),
    capital: capital || small ? capital : null,
    fullStop: isUsual(/[^.]\.$/, words),
  }
}

function ticketFormOf(subjects: string[]): string | null {
  const forms = subjects.flatMap((subject) => {
    const [leading] = LEADING_TICKET.exec(subject) ?? []
    const [trailing] = TRAILING_TICKET.exec(subject) ?? []
    const [prefix, scope = ''] = CONVENTIONAL.exec(subject) ?? []
    if (leading) return `${leading}{subject}`
    if (trailing) return `{subject}${trailing}`
    if (TICKET.test(scope)) return '{type}({ticket}): {words}'
    const [inner] = LEADING_TICKET.exec(subject.slice(prefix?.length)) ?? []
    return inner ? `{prefix}${inner}{words}` : []
  })
  if (forms.length <= subjects.length / 2) return null
  return byFrequency(forms.map((form) => form.replace(TICKET, '{ticket}')))[0] ?? null
}

const byFrequency = (items: string[]): string[] =>
  [...Map.groupBy(items, (item) => item)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([item]) => item)
