/** One id, as a range from itself to itself, or "T012-T014". */
export interface Reference {
  from: string
  to: string
}

const THROUGH = String.raw`\s*(?:[-–—~〜]|\.{2,3}|to|through|thru)\s*`
const NUMBER = String.raw`\d+(?:\.\d+)*[a-z]?`
const ENDS = String.raw`(?![a-z\d]|\.\d)`

export const T_IDS = new RegExp(
  String.raw`(?<![a-z\d])(T-?${NUMBER})(?:${THROUGH}(T-?${NUMBER}|(?<=\S)\d{2,}[a-z]?))?${ENDS}`,
  'gi',
)

export const NUMBERS = new RegExp(
  String.raw`(?<![\d.])(${NUMBER})(?:${THROUGH}(${NUMBER}))?${ENDS}`,
  'gi',
)

/** As `NUMBERS`, but a whole number counts only in a list: "depends on 2 servers" names no task. */
export const TASK_NUMBERS = new RegExp(
  String.raw`(?<![a-z\d.])(?=\d+\.\d|(?<=(?:tasks?|steps?|#)\s?)|(?<=(?:^|[,&、]|and)[\s:*_]{0,6})\d+[a-z]?\s?(?:$|[^\w\s]|_|and\b|to\b|through\b))${NUMBERS.source}`,
  'gi',
)

export const referencesIn = (text: string, pattern: RegExp): Reference[] =>
  [...text.normalize('NFKC').matchAll(pattern)].map(([, from = '', to = from]) => ({
    from,
    // "1.1-4" ends at 1.4.
    to: to.includes('.') ? to : from.replace(/[^.]*$/, to),
  }))

/** `T012`, `t12` and `T-012` are one id. */
export const keyOf = (id: string): string => id.toLowerCase().replace(/^(?:t-?)?0*(?=\d)/, '')

const { compare } = new Intl.Collator('en', { numeric: true })

export const compareIds = (a: string, b: string): number => compare(keyOf(a), keyOf(b))

export const isWithin = (id: string, { from, to }: Reference): boolean =>
  compareIds(from, id) <= 0 && compareIds(id, to) <= 0

const MAX_RANGE = 200

/** 1.1-1.4 as its four numbers. Null if only the spec could say what lies between, as in 1.3-2.2. */
export function spellOut({ from, to }: Reference): string[] | null {
  if (from === to) return [from]
  const [, prefix = '', first] = /^(.*\.)?(\d+)$/.exec(from) ?? []
  const length = Number(to.slice(prefix.length)) - Number(first) + 1
  const isPlain = to.startsWith(prefix) && /^\d+$/.test(to.slice(prefix.length))
  if (!isPlain || !(length > 0 && length <= MAX_RANGE)) return null
  return Array.from({ length }, (_, at) => `${prefix}${Number(first) + at}`)
}
