import { join } from 'node:path'
import { parse } from 'smol-toml'
import { z } from 'zod'
import { homeOf, variable, type Environment } from '../../process/environment.ts'
import { parseJson } from '../../process/parse-json.ts'
import type { RoleContext } from '../call/call.ts'
import type { Role } from '../provider.ts'
import { readText } from '../../prompts/read-text.ts'

const table = z.record(z.string(), z.unknown())
const tables = z.record(z.string(), table).catch({})
const configSchema = z.object({
  model_provider: z.string().optional().catch(undefined),
  model_providers: tables,
  mcp_servers: tables,
  hooks: table.catch({}),
  windows: table.catch({}),
  features: table.catch({}),
})
type Config = z.infer<typeof configSchema>

export function codexHome(env: Environment): string | undefined {
  const home = homeOf(env)
  return variable(env, 'CODEX_HOME') ?? (home && join(home, '.codex'))
}

/** The backend that the user has set in place of OpenAI's own, with its settings. */
export function customBackend(
  env: Environment,
): { name: string; settings: Record<string, unknown> } | null {
  const home = codexHome(env)
  const config = home ? readConfig(home) : null
  const name = config?.model_provider
  return name && name !== 'openai' ? { name, settings: config.model_providers[name] ?? {} } : null
}

/** Without it, Codex on Windows turns `workspace-write` into `read-only`, and does not say so. */
export const hasWindowsSandbox = (role: Role): boolean =>
  foldersOf(role)
    .map(readConfig)
    .some(
      ({ windows, features }) =>
        windows.sandbox ||
        features.experimental_windows_sandbox ||
        features.elevated_windows_sandbox,
    )

export function mcpServersOf(role: Role): { name: string; remote: boolean; own: boolean }[] {
  const servers = foldersOf(role).flatMap((folder) =>
    Object.entries(readConfig(folder).mcp_servers).map(([name, server]) => ({
      name,
      remote: 'url' in server,
      own: folder === codexHome(role.env),
    })),
  )
  return servers.filter(
    ({ name }, index) => servers.findIndex((other) => other.name === name) === index,
  )
}

/** Codex runs each of these only once the user has trusted it there. */
export function hooksOf(role: Role): RoleContext['hooks'] {
  return foldersOf(role).flatMap((folder) => {
    const json = join(folder, 'hooks.json')
    const sources = {
      [join(folder, 'config.toml')]: readConfig(folder).hooks,
      [json]: configSchema.safeParse(parseJson(readText(json))).data?.hooks ?? {},
    }
    return Object.entries(sources).flatMap(([source, hooks]) =>
      Object.keys(hooks)
        .filter((event) => Array.isArray(hooks[event]))
        .map((event) => ({ event, source })),
    )
  })
}

function foldersOf({ env, cwd }: Role): string[] {
  const home = codexHome(env)
  return [...(home ? [home] : []), join(cwd, '.codex')]
}

function readConfig(folder: string): Config {
  try {
    return configSchema.parse(
      parse(readText(join(folder, 'config.toml')) ?? '', { integersAsBigInt: 'asNeeded' }),
    )
  } catch {
    // Codex refuses to start with such a file, and says what is wrong with it.
    return configSchema.parse({})
  }
}
