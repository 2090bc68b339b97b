import { InputError } from '../../shared/input-error.ts'
import { providerSchema } from '../../shared/settings.ts'
import { listInProse } from '../../shared/wording.ts'
import { providers } from '../agents/registry.ts'
import type { Tools } from '../store/tools.ts'

/** Claude's plugins and connectors bring servers that no file of settings lists. */
const UNLISTED = /^(?:plugin:|claude\.ai )/

/** What to say of the names that neither CLI has a server for, in any of these repositories. */
export async function aboutUnknownServers(
  tools: Tools<'env'>,
  names: readonly string[],
  roots: readonly string[],
): Promise<string | null> {
  if (names.length === 0) return null
  const env = await tools.env
  const known = new Set(
    providerSchema.options
      .flatMap((id) => roots.map((cwd) => providers.get(id).context({ cwd, env, level: 'edit' })))
      .flatMap(({ mcpServers }) => mcpServers.map(({ name }) => name)),
  )
  const unknown = names.filter((name) => !known.has(name) && !UNLISTED.test(name))
  if (unknown.length === 0) return null
  const quoted = (list: string[]): string[] => list.map((name) => `"${name}"`)
  const others =
    known.size > 0
      ? `Claude and Codex have ${listInProse(quoted([...known]), 20)}.`
      : 'Neither Claude nor Codex has any set up.'
  return `There is no MCP server called ${quoted(unknown).join(' or ')}. ${others}`
}

/** A name that was accepted `before` stays so: its server may belong to another repository. */
export async function requireKnownServers(
  tools: Tools<'env'>,
  { wanted = [], before }: { wanted?: readonly string[]; before: readonly string[] },
  roots: readonly string[],
): Promise<void> {
  const added = wanted.filter((name) => !before.includes(name))
  const problem = await aboutUnknownServers(tools, added, roots)
  if (problem) throw new InputError(problem)
}
