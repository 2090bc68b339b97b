export const PLACEHOLDER = /\{(\w*)\}/g

/** In one pass, so that braces in a value stay text. */
export const fill = (template: string, values: Readonly<Record<string, string>>): string =>
  template.replace(PLACEHOLDER, (whole, name: string) => values[name] ?? whole)
