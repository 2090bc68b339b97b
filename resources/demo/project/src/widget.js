const FIELDS = {
  name: {
    accepts: (value) => typeof value === 'string' && value.trim() !== '',
    problem: 'name must be some text',
  },
  quantity: {
    accepts: (value) => Number.isInteger(value) && value >= 0,
    problem: 'quantity must be a whole number, 0 or more',
  },
}

/** What is wrong with these fields. With `partial`, a field may be left out. */
export function widgetProblems(fields, { partial = false } = {}) {
  if (typeof fields !== 'object' || fields === null) return ['a widget must be an object']
  const unknown = Object.keys(fields).filter((name) => !Object.hasOwn(FIELDS, name))
  const wrong = Object.entries(FIELDS).filter(
    ([name, { accepts }]) => (name in fields || !partial) && !accepts(fields[name]),
  )
  return [
    ...unknown.map((name) => `${name} is not a field`),
    ...wrong.map(([, { problem }]) => problem),
  ]
}
