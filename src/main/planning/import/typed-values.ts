import { z } from 'zod'

export const idSchema = z.union([z.string(), z.number()]).transform((value) => String(value).trim())

export const textSchema = z
  .string()
  .nullish()
  .transform((value) => value?.trim() ?? '')

export const statusSchema = textSchema.transform((status) => status.toLowerCase())

/** `"1, 2"` and `1` for a list. Any other value is left for the schema to judge. */
export function asList(value: unknown): unknown {
  if (typeof value === 'number') return [value]
  if (typeof value !== 'string') return value
  return value
    .split(/[,;]/)
    .map((entry) => entry.trim())
    .filter((entry) => !/^(?:none|-|)$/i.test(entry))
}

/** Takes in the dependencies that a task gives under another name, such as `depends_on`. */
export function withDependencies(task: unknown): unknown {
  if (typeof task !== 'object' || task === null || Array.isArray(task)) return task
  const dependencies = Object.entries(task)
    .filter(([key]) => /^(?:dependencies|deps|depends(?:.?on)?|blocked.?by)$/i.test(key))
    .flatMap(([, value]) => asList(value) ?? [])
  return { ...task, dependencies }
}
