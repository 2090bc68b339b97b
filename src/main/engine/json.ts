/**
 * A frozen copy of `value` as it will read back from the store, so that a run that carries on and
 * one that resumes see the same thing. Throws, naming the path, at anything that JSON would alter.
 */
export function storedCopy<Value>(value: Value, path: string): Value {
  // The copy has the shape of the original, less the properties that were undefined.
  return copy(value, path) as Value
}

function copy(value: unknown, path: string): unknown {
  if (value === null || value === undefined) return value
  if (typeof value === 'string' || typeof value === 'boolean') return value
  if (typeof value === 'number' && Number.isFinite(value)) return value + 0
  if (Array.isArray(value)) {
    return Object.freeze(Array.from(value, (item, index) => copy(item, `${path}.${index}`) ?? null))
  }
  if (isPlainObject(value)) {
    const entries = Object.entries(value)
      .filter(([, item]) => item !== undefined)
      .map(([key, item]) => [key, copy(item, `${path}.${key}`)])
    return Object.freeze(Object.fromEntries(entries))
  }
  const kind = typeof value === 'object' ? value.constructor.name : typeof value
  throw new TypeError(`"${path}" cannot be stored: JSON cannot hold this ${kind}.`)
}

/** The same for each key of a context. A key that is undefined stays, to erase the stored value. */
export const storedKeys = (changes: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(changes).map(([key, value]) => [key, copy(value, key)]))

function isPlainObject(value: unknown): value is object {
  if (typeof value !== 'object') return false
  const prototype: unknown = Object.getPrototypeOf(value)
  return prototype === null || Object.getPrototypeOf(prototype) === null
}
