import { realpathSync } from 'node:fs'
import { join, sep } from 'node:path'
import { readText } from './read-text.ts'

const FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md']
const MAX_CHARS = 32_000

interface Instructions {
  name: string
  text: string
}

/** Adds the repository's instruction files that this CLI would not read by itself. */
export function withInstructions(prompt: string, cwd: string, own: readonly string[]): string {
  const sections = instructionsOf(cwd, own).added.map(({ name, text }) => {
    const rest = text.length > MAX_CHARS ? `\n\n(Read the rest in ${name}.)` : ''
    return `## The repository's ${name}\n\n${text.slice(0, MAX_CHARS)}${rest}`
  })
  return sections.length === 0 ? prompt : `${[prompt.trimEnd(), ...sections].join('\n\n')}\n`
}

/** `own` names the files that the CLI reads by itself. */
export function instructionsOf(
  cwd: string,
  own: readonly string[],
): Record<'native' | 'added', Instructions[]> {
  const native = own.flatMap((name) => read(cwd, name))
  const added: Instructions[] = []
  for (const file of FILES.filter((name) => !own.includes(name)).flatMap((name) =>
    read(cwd, name),
  )) {
    // Repositories that serve both CLIs make one file a link to the other, a copy or an import.
    const repeats = [...native, ...added].some(({ text }) => text === file.text)
    const imported = native.some(
      ({ name, text }) => name.endsWith('CLAUDE.md') && text.split(/\s/).includes(`@${file.name}`),
    )
    if (!repeats && !imported && file.text !== '@AGENTS.md') added.push(file)
  }
  return { native, added }
}

function read(cwd: string, name: string): Instructions[] {
  const path = join(cwd, name)
  const text = readText(path)?.trim()
  // A link out of the repository would send some other file of the user's to the model.
  return text && realpathSync(path).startsWith(realpathSync(cwd) + sep) ? [{ name, text }] : []
}
