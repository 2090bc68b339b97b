import type { LogStyle } from '../../../shared/naming.ts'
import { fill } from './fill.ts'
import { CONVENTIONAL, TICKET } from './log-style.ts'

export interface Change {
  title: string
  paths: readonly string[]
  ticket: string | null
}

/** What commitlint allows by default. */
const MAX_SUBJECT = 100
const BODY_WIDTH = 72

const TYPE_BY_VERB = Object.entries({
  fix: /^(?:fix(?:es|ed)?|repair|correct|resolve|prevent|stop|avoid|bug|hotfix)\b/i,
  refactor: /^(?:refactor|rename|move|extract|simplify|split|restructure|clean|tidy)\b/i,
  perf: /^(?:speed up|optimi[sz]e)\b/i,
  docs: /^document\b/i,
  chore: /^(?:bump|upgrade|update from)\b/i,
})
const TYPE_BY_PATH = Object.entries({
  docs: /^docs?\/|\.(?:mdx?|rst|adoc)$/i,
  test: /(?:^|\/)(?:tests?|__tests__|spec)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$/,
  ci: /^\.(?:github\/workflows\/|circleci\/|gitlab-ci\.yml$)/,
})
/** Folders that say nothing of what a change is about. */
const CONTAINERS = new Set(['src', 'lib', 'packages', 'apps', 'crates', 'internal', 'pkg'])

/** How specs number their own requirements, as in `FR-001`. */
const SPEC_KEYS = new Set(['FR', 'NFR', 'SC', 'AC', 'US', 'REQ'])

export const typeOf = ({ title, paths }: Pick<Change, 'title' | 'paths'>): string =>
  (CONVENTIONAL.test(title) ? /^\w+/.exec(title)?.[0] : undefined) ??
  TYPE_BY_PATH.find(([, kind]) => paths.length > 0 && paths.every((p) => kind.test(p)))?.[0] ??
  TYPE_BY_VERB.find(([, verb]) => verb.test(title))?.[0] ??
  'feat'

/** The first ticket that the texts name, of a project that the log knows if it knows any. */
export function ticketIn({ projects }: LogStyle, texts: readonly string[]): string | null {
  const named = [...texts.join('\n').matchAll(new RegExp(TICKET, 'g'))]
  return (
    named.find(([, key = '']) =>
      projects.length > 0 ? projects.includes(key) : !SPEC_KEYS.has(key),
    )?.[0] ?? null
  )
}

/** The title as the repository's log would have it. No ticket is made up. */
export function subjectIn(style: LogStyle, change: Change): string {
  const { ticketForm } = style
  const ticket = ticketForm && change.ticket
  const whole = change.title.replace(/\s+/g, ' ').trim()
  const title =
    (ticket && whole.replace(new RegExp(`[[(]?\\b${ticket}\\b[\\])]?(?::| -)? ?`), '').trim()) ||
    whole
  const own = ownPrefix(style, title)
  const type = typeOf({ ...change, title })
  const prefix = own ?? prefixFor(style, type, { ...change, title })
  const write = (words: string): string =>
    ticket
      ? fill(ticketForm, { ticket, type, prefix, words, subject: prefix + words })
      : prefix + words

  const words = withCapital(title.slice(own?.length), style.capital)
  if (style.prefix === 'none' && !style.fullStop) return write(words)
  const stop = style.fullStop ? '.' : ''
  const room = MAX_SUBJECT - write(stop).length
  return write(shorten(words.replace(/\.+$/, ''), room) + stop)
}

function ownPrefix({ prefix, areas }: LogStyle, title: string): string | undefined {
  if (prefix === 'conventional') return CONVENTIONAL.exec(title)?.[0]
  return areas.flatMap((area) => [`${area}: `, `[${area}] `]).find((one) => title.startsWith(one))
}

function prefixFor(style: LogStyle, type: string, change: Change): string {
  const area = areaOf(style, change)
  if (style.prefix === 'conventional') return area ? `${type}(${area}): ` : `${type}: `
  if (!area) return ''
  return style.prefix === 'bracket' ? `[${area}] ` : `${area}: `
}

function areaOf({ areas, needsArea }: LogStyle, { title, paths }: Change): string | undefined {
  const parts = (text: string): string => `/${text.toLowerCase().replace(/[\s.,:]+/g, '/')}/`
  const weigh = (area: string): number =>
    paths.filter((path) => parts(path).includes(parts(area))).length +
    (parts(title).includes(parts(area)) ? 0.5 : 0)
  const heaviest = (among: string[]): string | undefined =>
    among.filter(weigh).sort((a, b) => weigh(b) - weigh(a) || b.length - a.length)[0]
  const places = paths.flatMap(
    (path) =>
      path
        .split('/')
        .find((part) => !CONTAINERS.has(part))
        ?.match(/[^.]+/)?.[0] ?? [],
  )
  return heaviest(areas) ?? (needsArea ? heaviest([...new Set(places)]) : undefined)
}

/** A name such as `API` or `useQuery` keeps its own capitals. */
const withCapital = (words: string, capital: boolean | null): string =>
  capital === null
    ? words
    : words.replace(/^\p{L}(?=[\p{Ll}'’-]*(?:[\s,:]|$))/u, (letter) =>
        capital ? letter.toUpperCase() : letter.toLowerCase(),
      )

function shorten(words: string, room: number): string {
  if (words.length <= room) return words
  const space = words.lastIndexOf(' ', room - 1)
  return `${words.slice(0, space > 0 ? space : room - 1).toWellFormed()}…`
}

/** Breaks long lines at spaces, since linters of messages limit them. Indented lines are code. */
export const wrapBody = (body: string): string =>
  body.replace(/^\S.*$/gm, (line) => {
    if (line.length <= BODY_WIDTH) return line
    const indent = line.startsWith('- ') ? '  ' : ''
    const lines: string[] = []
    for (const word of line.split(/ +/)) {
      const last = lines.at(-1)
      if (last === undefined) lines.push(word)
      else if (last.length + word.length < BODY_WIDTH) lines[lines.length - 1] = `${last} ${word}`
      else lines.push(indent + word)
    }
    return lines.join('\n')
  })
