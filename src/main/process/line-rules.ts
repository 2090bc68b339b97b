/** Matches a value that has at least these fields. In an array, any element may match. */
export type Pattern = string | number | boolean | { readonly [key: string]: Pattern }

/** Rules are data, so that the keeper needs to know no protocol. Every matching rule applies. */
export type LineRule = { when: Pattern; unless?: readonly Pattern[] } & (
  | /** Kill the process at once. */ { effect: 'halt'; cause: string }
    /** `noise` is no sign of progress. `final` ends the work, until a line that `continues` it. */
  | { effect: 'noise' | 'final' | 'continues' }
  /** `id` is the dotted path of what pairs a start with its end. Background work outlasts `final`. */
  | { effect: 'tool-starts' | 'background-starts' | 'ends'; id: string }
)

export function matchingRules(rules: readonly LineRule[], line: unknown): LineRule[] {
  return rules.filter(
    ({ when, unless = [] }) => matches(line, when) && !unless.some((not) => matches(line, not)),
  )
}

function matches(value: unknown, pattern: Pattern): boolean {
  if (Array.isArray(value)) return value.some((element) => matches(element, pattern))
  if (typeof pattern !== 'object') return value === pattern
  return Object.entries(pattern).every(([key, inner]) => matches(field(value, key), inner))
}

export const valueAt = (value: unknown, path: string): unknown =>
  path.split('.').reduce(field, value)

const field = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined
