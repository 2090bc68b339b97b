type Json = Record<string, unknown>

const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
const objectOr = (value: unknown): Json => (isObject(value) ? value : {})
const listOr = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const mapValues = (object: Json, change: (value: unknown, key: string) => unknown): Json =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]))
const alternativesOf = (schema: Json): unknown[] => listOr(schema.anyOf ?? schema.oneOf)

/** Codex's server wants every object closed and every property required, so optional becomes nullable. */
export function strictSchema(schema: unknown): unknown {
  if (!isObject(schema)) return schema
  const { $schema: _draft, default: _default, oneOf: _oneOf, ...strict } = schema
  if (alternativesOf(schema).length > 0) strict.anyOf = alternativesOf(schema).map(strictSchema)
  if (schema.items) strict.items = strictSchema(schema.items)
  for (const key of ['$defs', 'definitions']) {
    if (isObject(schema[key])) strict[key] = mapValues(schema[key], strictSchema)
  }
  if (!isObject(schema.properties)) return strict
  const properties = mapValues(schema.properties, (property, key) =>
    getsNull(schema, key)
      ? { anyOf: [strictSchema(property), { type: 'null' }] }
      : strictSchema(property),
  )
  return { ...strict, properties, required: Object.keys(properties), additionalProperties: false }
}

/** Turns an answer to the strict schema into one to the schema as it was given. */
export function withoutAddedNulls(answer: unknown, root: Json): unknown {
  const expand = (schema: unknown): Json[] => {
    if (!isObject(schema)) return []
    if (typeof schema.$ref !== 'string') return [schema, ...alternativesOf(schema).flatMap(expand)]
    const steps = schema.$ref.split('/').slice(1)
    return expand(steps.reduce<unknown>((node, step) => objectOr(node)[step], root))
  }
  const restore = (value: unknown, given: unknown[]): unknown => {
    const schemas = given.flatMap(expand)
    if (Array.isArray(value))
      return value.map((item) =>
        restore(
          item,
          schemas.map(({ items }) => items),
        ),
      )
    if (!isObject(value)) return value
    const kept = Object.entries(value).filter(
      ([key, inner]) => inner !== null || !schemas.some((schema) => getsNull(schema, key)),
    )
    return mapValues(Object.fromEntries(kept), (inner, key) =>
      restore(
        inner,
        schemas.map(({ properties }) => objectOr(properties)[key]),
      ),
    )
  }
  return restore(answer, [root])
}

function getsNull(parent: Json, key: string): boolean {
  const property = objectOr(parent.properties)[key]
  return property !== undefined && !listOr(parent.required).includes(key) && !allowsNull(property)
}

function allowsNull(schema: unknown): boolean {
  if (!isObject(schema)) return false
  return [schema.type].flat().includes('null') || alternativesOf(schema).some(allowsNull)
}
