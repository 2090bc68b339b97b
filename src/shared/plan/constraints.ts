import { z } from 'zod'
import { count, listInProse } from '../wording.ts'
import type { KnownPaths } from './known-paths.ts'
import { leadingPaths } from './path-list.ts'
import { protectedPaths } from './protection.ts'

export const constraintSchema = z.object({
  text: z.string(),
  /** Globs that no task may change. Empty when the constraint is advice. */
  protect: z.array(z.string()),
  /** The task that the constraint is about, or null for the whole plan. */
  taskId: z.string().nullable(),
})
export type Constraint = z.infer<typeof constraintSchema>

const NEGATION = String.raw`(?:do\s+not|(?:do|must|should|ca)n['’]?t|(?:must|should|may)\s+not|cannot|never|avoid|without|no)`
// "Do not delete X" leaves X open to edits, so such a verb counts only beside a wider one.
const CHANGE = String.raw`(?:touch|modif[yi]|chang|edit|alter|writ|updat)(?:e|es|s|ing|cations?)?`
const OTHER_VERB = String.raw`(?:,|,?\s+n?or)\s+(?:${CHANGE}|delete|remove|rename|move)`

/** What may stand before the paths, and what must then follow them. */
const PROHIBITIONS: { before: RegExp; after?: RegExp }[] = [
  {
    before: new RegExp(
      String.raw`\b${NEGATION}\s+(?:ever\s+|make\s+(?:any\s+)?)?${CHANGE}(?:${OTHER_VERB})*:?\s`,
      'gi',
    ),
  },
  { before: /\b(?:(?:stay|keep)\s+(?:out\s+of|away\s+from)|hands\s+off)\s/gi },
  { before: /\b(?:leave|keep)\s/gi, after: /^(?:alone|untouched|unchanged|as\s+(?:it\s+)?is)\b/i },
  {
    before: /^/g,
    after: new RegExp(
      String.raw`^(?:(?:is|are)\s+(?:off[- ]limits|read-only|frozen)|${NEGATION}\s+(?:change$|be\s+(?:touched|changed|modified|edited)))`,
      'i',
    ),
  },
]

const EXCEPTION =
  /(?<![^\s(])(?:except|unless|until|before|other\s+than|apart\s+from|besides|outside|more\s+than|without\s+(?:a|an|also|first|adding|updating))[\s:,]/i

/** Turns a path through the checkout's own folder into one from its root. */
function fromRoot(text: string, roots: readonly string[]): string {
  return roots.reduce((result, root) => {
    const folder = root
      .normalize('NFC')
      .split(/[/\\]/)
      .map((segment) => segment.replace(/[$()*+.?[\]^{|}]/g, '\\$&'))
      .join(String.raw`[/\\]+`)
    const start = String.raw`(?<![\p{L}\p{N}/\\])(?:file:///?)?`
    return result.replace(new RegExp(String.raw`${start}${folder}[/\\]+`, 'giu'), '/')
  }, text.normalize('NFC'))
}

/** A bulleted list after a colon belongs to the sentence that leads to it. */
const sentencesOf = (text: string): string[] =>
  text
    .replace(/\r\n?/g, '\n')
    .replace(/:((?:\s*\n *[-*•] .+)+)/g, (_, items: string) => {
      return `: ${items.replace(/\s*\n *[-*•] /g, ', ').slice(2)}`
    })
    .split(/\n|(?<=[.;!?])\s|(?<=[。；！])/)

function forbiddenBy(text: string, known: KnownPaths): { globs: string[]; unmatched: string[] } {
  const lists = sentencesOf(fromRoot(text, known.roots))
    .filter((sentence) => !EXCEPTION.test(sentence))
    .flatMap((sentence) =>
      PROHIBITIONS.flatMap(({ before, after }) =>
        [...sentence.matchAll(before)]
          .map((match) =>
            leadingPaths(sentence.slice(match.index + match[0].length), known, match[0] === ''),
          )
          .filter(({ rest }) => !after || after.test(rest)),
      ),
    )
  return {
    globs: [...new Set(lists.flatMap(({ globs }) => globs))],
    unmatched: [...new Set(lists.flatMap(({ unmatched }) => unmatched))],
  }
}

/**
 * A negation and a known path ("do not touch src/db") becomes a protected glob. Anything less
 * certain, such as "do not import from src/db" or a rule with an exception, stays advice: enforcing
 * the wrong thing would fail good work.
 */
export const parseConstraint = (
  text: string,
  known: KnownPaths,
  taskId: string | null = null,
): Constraint => ({ text: text.trim(), protect: forbiddenBy(text.trim(), known).globs, taskId })

/** False of advice, and of globs under which there is nothing yet. */
export const protectsAFile = ({ protect }: Constraint, known: KnownPaths): boolean =>
  protect.some((glob) => known.under(glob).length > 0)

export const ADVICE = 'Advice, which is not enforced.'

/**
 * What the gate does with a constraint, in words with paths in backticks. It goes by the stored
 * globs. Without `known`, as when the repository is gone, it only lists them.
 */
export function describeProtection(
  { text, protect }: Constraint,
  known: KnownPaths | null,
): string {
  const quoted = (paths: string[]): string =>
    listInProse(
      paths.map((path) => `\`${path}\``),
      Infinity,
    )
  if (!known) return protect.length > 0 ? `Enforced on ${quoted(protect)}.` : ADVICE

  const { globs, unmatched } = forbiddenBy(text, known)
  const sentences: string[] = []
  if (protect.length > 0) {
    const shown = protect.map((glob) => {
      const files = known.under(glob)
      if (files.length === 1 && files[0]?.normalize('NFC') === glob) return `\`${glob}\``
      return `\`${glob}\` (${files.length > 0 ? count(files.length, 'file') : 'no such file yet'})`
    })
    sentences.push(`Enforced on ${listInProse(shown, Infinity)}.`)
  } else sentences.push(ADVICE)

  const idle = unmatched.filter((name) => !protect.some((glob) => glob.includes(name)))
  if (idle.length > 0) sentences.push(`No file or folder matches ${quoted(idle)}.`)
  // The files have changed since, or the globs were set by hand or by an earlier release.
  const open = globs.filter((glob) => {
    if (protect.includes(glob)) return false
    const files = known.under(glob)
    return protectedPaths(files, protect).length < files.length
  })
  if (open.length > 0) sentences.push(`It does not protect ${quoted(open)}.`)
  return sentences.join(' ')
}

/** The globs that bind one task: those of the whole plan and its own. */
export const protectedGlobs = (constraints: readonly Constraint[], taskId: string): string[] =>
  constraints
    .filter((constraint) => constraint.taskId === null || constraint.taskId === taskId)
    .flatMap((constraint) => constraint.protect)
