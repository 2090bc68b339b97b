import { z } from 'zod'
import { isGlob, isOutsideRepository, normalizePath } from './paths.ts'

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

const FILLER =
  /^(?:the|any|anything|all|files?|code|to|in|into|under|inside|within|of|folders?|director(?:y|ies)|and|n?or|&)$/i
const FOLDER = /^(?:folder|directory)\b/i
const EXCEPTION =
  /\b(?:except|unless|until|before|other\s+than|apart\s+from|besides|outside|more\s+than|without\s+(?:a|an|also|first|adding|updating))\b/i

/** The glob that a word stands for, when it can only be a path. */
function globFor(word: string, next: string): string | null {
  const quoted = /^[`"'“‘](.+)[`"'”’]$/.exec(word)?.[1]
  const written = quoted ?? word
  if (/['’]s$|:\/\//.test(written)) return null
  const path = normalizePath(written.replace(/^\//, ''))
  if (path === '.' || isOutsideRepository(path)) return null
  if (isGlob(path)) return path.includes('/') ? path : `**/${path}`
  if (/[/\\]$/.test(written)) return `${path}/**`
  if (/\.\p{L}[\p{L}\d]*$/u.test(path) || /^(?:\p{Lu}\w+file|LICENSE)$/u.test(path)) return path
  if (/[/\\]/.test(written)) return `${path}/**`
  if (FOLDER.test(next)) return `**/${path}/**`
  return word.startsWith('`') ? path : null
}

/** Reads the list of paths at the start of `text`, and stops at the first word that is not one. */
function leadingPaths(text: string): { globs: string[]; rest: string } {
  const words: string[] = text.match(/(?:`[^`]+`|"[^"]+"|“[^”]+”)[,.;:!]*|\S+/g) ?? []
  const globs: string[] = []
  for (const [index, token] of words.entries()) {
    const word = token.replace(/[,.;:!]+$/, '')
    const glob = FILLER.test(word) ? undefined : globFor(word, words[index + 1] ?? '')
    if (glob === null) return { globs, rest: words.slice(index).join(' ').replace(/\.$/, '') }
    if (glob) globs.push(glob)
    if (/[.;!]$/.test(token)) break
  }
  return { globs, rest: '' }
}

/**
 * A negation and a path ("do not touch src/db") becomes a protected glob. Anything less certain,
 * such as "do not import from src/db" or a rule with an exception, stays advice: enforcing the
 * wrong thing would fail good work.
 */
export function parseConstraint(text: string, taskId: string | null = null): Constraint {
  const trimmed = text.trim()
  const protect = trimmed
    .split(/\n|(?<=[.;!])\s/)
    .filter((sentence) => !EXCEPTION.test(sentence))
    .flatMap((sentence) =>
      PROHIBITIONS.flatMap(({ before, after }) =>
        [...sentence.matchAll(before)].flatMap((match) => {
          const { globs, rest } = leadingPaths(sentence.slice(match.index + match[0].length))
          return !after || after.test(rest) ? globs : []
        }),
      ),
    )
  return { text: trimmed, protect: [...new Set(protect)], taskId }
}

/** The globs that bind one task: those of the whole plan and its own. */
export const protectedGlobs = (constraints: readonly Constraint[], taskId: string): string[] =>
  constraints
    .filter((constraint) => constraint.taskId === null || constraint.taskId === taskId)
    .flatMap((constraint) => constraint.protect)
