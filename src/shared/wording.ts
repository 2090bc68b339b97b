/** How findings name a task. The review screen turns exactly this text into a link. */
export const quoteTitle = (task: { title: string }): string => `“${task.title}”`

// The first use of a locale loads its data, which would hold up the start for some 20 ms.
const grouped = (amount: number): string =>
  Number.isInteger(amount) && Math.abs(amount) < 1000 ? `${amount}` : amount.toLocaleString('en-US')

/** "1 task", "2,000 tasks". */
export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${grouped(amount)} ${amount === 1 ? one : many}`

/** "a, b and c", or past `limit` "a, b and 7 more". */
export function listInProse(items: readonly string[], limit = 4): string {
  const shown =
    items.length > limit
      ? [...items.slice(0, limit - 1), `${items.length - limit + 1} more`]
      : items
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`
}

export const unjudgedNote = (branch: string, tip: string): string =>
  `${branch} was moved to ${tip.slice(0, 7)} from outside Downbeat, and has not been checked there yet. It will be before anything is built on it or delivered.`
