import { realpathSync } from 'node:fs'
import { join, sep } from 'node:path'
import type { RoleContext } from '../agents/call/call.ts'
import type { Provider, Role } from '../agents/provider.ts'
import { readText } from './read-text.ts'
import { providers } from '../agents/registry.ts'

const FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md']
const MAX_CHARS = 32_000

interface Instructions {
  name: string
  text: string
}

/** Adds the repository's instruction files that this CLI would not read by itself. */
export function withInstructions(prompt: string, provider: Provider, role: Role): string {
  const sections = instructionsOf(provider, role).added.map(({ name, text }) => {
    const rest = text.length > MAX_CHARS ? `\n\n(Read the rest in ${name}.)` : ''
    return `## The repository's ${name}\n\n${text.slice(0, MAX_CHARS)}${rest}`
  })
  return sections.length === 0 ? prompt : `${[prompt.trimEnd(), ...sections].join('\n\n')}\n`
}

/** Which instructions, hooks and MCP servers each role gets. `cwd` is the repository's root. */
export function describeRoles(
  id: string,
  options: Omit<Role, 'level'>,
): { planner: RoleContext; task: RoleContext } {
  const provider = providers.get(id)
  const describe = (role: Role): RoleContext => {
    const { native, added } = instructionsOf(provider, role)
    const context = provider.context(role)
    const names = [...native, ...added].map(({ name }) => name)
    return { ...context, instructions: [...context.instructions, ...names] }
  }
  return {
    planner: describe({ ...options, level: 'read-only', mcpServers: [] }),
    task: describe({ ...options, level: 'edit' }),
  }
}

function instructionsOf(
  provider: Provider,
  role: Role,
): Record<'native' | 'added', Instructions[]> {
  const own = provider.ownInstructions(role)
  const native = own.flatMap((name) => read(role.cwd, name))
  const added: Instructions[] = []
  for (const file of FILES.filter((name) => !own.includes(name)).flatMap((name) =>
    read(role.cwd, name),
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
