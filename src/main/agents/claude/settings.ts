import { join, resolve, sep } from 'node:path'
import { z } from 'zod'
import { homeOf, variable, type Environment } from '../../process/environment.ts'
import { parseJson } from '../../process/parse-json.ts'
import type { AgentCall } from '../call/call.ts'
import type { Role } from '../provider.ts'
import { readText } from '../../prompts/read-text.ts'

const table = z.record(z.string(), z.unknown()).catch({})
const rules = z.array(z.string().catch('')).catch([])
const settingsSchema = z.object({
  apiKeyHelper: z.string().catch(''),
  env: z.record(z.string(), z.coerce.string()).catch({}),
  hooks: table,
  permissions: z.object({ deny: rules, ask: rules }).catch({ deny: [], ask: [] }),
  sandbox: z
    .object({ excludedCommands: z.array(z.string().catch('')) })
    .catch({ excludedCommands: [] }),
})
type Settings = z.infer<typeof settingsSchema> & { path: string }
const serversSchema = z.object({ mcpServers: table })

const PROJECT_FILES = ['settings.json', 'settings.local.json']

export function configDir(env: Environment): string | undefined {
  const home = homeOf(env)
  return variable(env, 'CLAUDE_CONFIG_DIR') ?? (home && join(home, '.claude'))
}

/** The settings files that apply to a role. Like the CLI, it passes over one that is not valid. */
export function settingsOf({ env, cwd, level }: Role): Settings[] {
  const user = configDir(env)
  const project = level === 'read-only' ? [] : PROJECT_FILES
  return [
    ...(user ? [join(user, 'settings.json')] : []),
    ...project.map((name) => join(cwd, '.claude', name)),
  ].flatMap(readSettings)
}

function readSettings(path: string): Settings[] {
  const settings = settingsSchema.safeParse(parseJson(readText(path))).data
  return settings ? [{ ...settings, path }] : []
}

/**
 * What the repository forbids, in files that Claude would not load for this call. A read-only agent
 * loads none of them, and no worktree holds what the checkout has not committed.
 */
export function repositoryDenials({ cwd, checkout, level }: AgentCall): string[] {
  const isReadOnly = level === 'read-only'
  const rules = [...(isReadOnly ? [cwd] : []), ...(checkout ? [checkout] : [])]
    .flatMap((folder) => PROJECT_FILES.map((name) => join(folder, '.claude', name)))
    .flatMap(readSettings)
    // Nobody is asked on behalf of a read-only agent.
    .flatMap(({ permissions: { deny, ask } }) => (isReadOnly ? [...deny, ...ask] : deny))
    // One leading slash means the project's root only in the project's own file.
    .map((rule) => rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, '$1(./'))
  return [...new Set(rules)].filter(Boolean)
}

/** The user's servers and the repository's. Those added for one folder do not follow to a worktree. */
export function mcpServerNames({ env, cwd }: Role): string[] {
  const user = variable(env, 'CLAUDE_CONFIG_DIR') ?? homeOf(env)
  const files = [...(user ? [join(user, '.claude.json')] : []), join(cwd, '.mcp.json')]
  const names = files.flatMap((path) =>
    Object.keys(serversSchema.safeParse(parseJson(readText(path))).data?.mcpServers ?? {}),
  )
  return [...new Set(names)]
}

/** With its memory off, Claude would still let an agent write there. */
export function memoryDenials(env: Environment): string[] {
  const dir = configDir(env)
  if (!dir) return []
  // A rule spells C:\Users as /c/Users, and `?` stands in for what it would read as a pattern.
  const path = resolve(dir)
    .replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`)
    .replaceAll(sep, '/')
    .replace(/[\\()[\]*]/g, '?')
  return [`Edit(/${path}/projects/*/memory/**)`]
}
