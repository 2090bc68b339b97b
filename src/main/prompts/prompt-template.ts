import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import { readText } from './read-text.ts'
import { renderTemplate } from './render-template.ts'

const BUILT_IN = join(import.meta.dirname, '../../../resources/prompts')

/** Fills the repository's `.downbeat/prompts/NAME.md` if it has one, and our own template if not. */
export function renderPrompt(
  name: string,
  repoPath: string,
  values: Readonly<Record<string, string | number | boolean>>,
): string {
  const path = `.downbeat/prompts/${name}.md`
  const override = readText(join(repoPath, path))?.trimStart()
  if (!override) return renderTemplate(readFileSync(join(BUILT_IN, `${name}.md`), 'utf8'), values)
  try {
    return renderTemplate(override, values)
  } catch (error) {
    const known = Object.keys(values).map((key) => `{{${key}}}`)
    const cause = error instanceof Error ? error.message : String(error)
    throw new InputError(`${path}: ${cause} It can use ${known.join(', ')}.`)
  }
}
