const PLACEHOLDER = /\{\{\s*([\p{L}\p{N}_.-]+)\s*\}\}/gu

/** Fills each `{{key}}` in one pass, so a value that holds a placeholder stays as it is. */
export function renderTemplate(
  template: string,
  values: Readonly<Record<string, string | number | boolean>>,
): string {
  const missing = new Set<string>()
  const text = template.replace(PLACEHOLDER, (placeholder, key: string) => {
    const value = Object.hasOwn(values, key) ? values[key] : undefined
    if (value === undefined) missing.add(`{{${key}}}`)
    return String(value ?? placeholder)
  })
  if (missing.size > 0) throw new Error(`The template has no value for ${[...missing].join(', ')}.`)
  return text
}
