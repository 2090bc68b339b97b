import { InputError } from '../../shared/input-error.ts'
import { settingsSchema, type Settings } from '../../shared/settings.ts'

const isGroup = (value: unknown): value is object =>
  value instanceof Object && !Array.isArray(value)

/** The settings under dotted names, such as `run.agents`: all, or those at or below `key`. */
export function listSettings(settings: Settings, key?: string): [string, unknown][] {
  const flatten = (group: object, prefix: string): [string, unknown][] =>
    Object.entries(group).flatMap(([name, value]): [string, unknown][] =>
      isGroup(value) ? flatten(value, `${prefix}${name}.`) : [[prefix + name, value]],
    )
  const entries = flatten(settings, '').filter(
    ([name]) => key === undefined || `${name}.`.startsWith(`${key}.`),
  )
  if (entries.length > 0) return entries
  throw new InputError(`There is no setting called "${key}". "downbeat settings" lists them.`)
}

/** The text is read as JSON, such as `4` or `true`, and otherwise taken as it is. */
export function withSetting(settings: Settings, key: string, text: string): Settings {
  const [name, current] = listSettings(settings, key)[0] ?? []
  if (name !== key)
    throw new InputError(`"${key}" is a group of settings. Name one, such as ${name}.`)
  const value = parse(text)
  if (Array.isArray(current) && !Array.isArray(value))
    throw new InputError(`${key} is a list. Write it as JSON: '["one", "two"]', or '[]' for none.`)
  const replace = (node: unknown, path: string): unknown => {
    if (path === `.${key}`) return value
    if (!isGroup(node)) return node
    return Object.fromEntries(
      Object.entries(node).map(([part, value]) => [part, replace(value, `${path}.${part}`)]),
    )
  }
  const parsed = settingsSchema.safeParse(replace(settings, ''))
  if (parsed.success) return parsed.data
  throw new InputError(`${key} cannot be ${text}. ${parsed.error.issues[0]?.message}.`)
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
