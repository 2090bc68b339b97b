import { join } from 'node:path'
import { z } from 'zod'
import { homeOf, variable, type Environment } from '../../process/environment.ts'
import { parseJson } from '../../process/parse-json.ts'
import type { Role } from '../provider.ts'
import { readText } from '../../prompts/read-text.ts'

const table = z.record(z.string(), z.unknown()).catch({})
const settingsSchema = z.object({
  apiKeyHelper: z.string().catch(''),
  env: z.record(z.string(), z.coerce.string()).catch({}),
  hooks: table,
})
const serversSchema = z.object({ mcpServers: table })

export function configDir(env: Environment): string | undefined {
  const home = homeOf(env)
  return variable(env, 'CLAUDE_CONFIG_DIR') ?? (home && join(home, '.claude'))
}

/** The settings files that apply to a role. Like the CLI, it passes over one that is not valid. */
export function settingsOf({
  env,
  cwd,
  level,
}: Role): (z.infer<typeof settingsSchema> & { path: string })[] {
  const user = configDir(env)
  const project = level === 'read-only' ? [] : ['settings.json', 'settings.local.json']
  return [
    ...(user ? [join(user, 'settings.json')] : []),
    ...project.map((name) => join(cwd, '.claude', name)),
  ].flatMap((path) => {
    const settings = settingsSchema.safeParse(parseJson(readText(path))).data
    return settings ? [{ ...settings, path }] : []
  })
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
