import { createRequire } from 'node:module'
import { join } from 'node:path'
import type * as Activity from '@temporalio/activity'
import type * as Client from '@temporalio/client'
import type * as Envconfig from '@temporalio/envconfig'
import type * as Worker from '@temporalio/worker'
import { InputError } from '../../shared/input-error.ts'
import { code } from '../../shared/markdown.ts'
import { messageOf } from '../../shared/message-of.ts'
import type { Environment } from '../process/environment.ts'
import { hintWord } from '../process/shell-word.ts'
import type { Tools } from '../store/tools.ts'

interface Sdk {
  activity: typeof Activity
  client: typeof Client
  envconfig: typeof Envconfig
  worker: typeof Worker
}

const VERSIONS = { activity: '1.28', client: '1.28', envconfig: '1.24', worker: '1.28' }

/**
 * Temporal's SDK is larger than all the rest, so it is an optional peer that no bundler sees. It is
 * looked for beside Downbeat and then in the data folder, which also serves a packaged app.
 */
export function loadSdk<Part extends keyof Sdk>(
  { home }: Tools<'home'>,
  ...parts: Part[]
): Pick<Sdk, Part> {
  const prefix = join(home, 'temporal')
  const load = [import.meta.dirname, prefix]
    .map((folder) => createRequire(join(folder, 'index.js')))
    .find((from) => parts.every((part) => isInstalled(from, `@temporalio/${part}`)))
  if (!load) {
    const packages = parts.map((part) => `@temporalio/${part}@${VERSIONS[part]}`).join(' ')
    throw new InputError(
      `Workers need Temporal's SDK, which does not come with Downbeat. To install it: ${code(`npm install --prefix ${hintWord(prefix)} ${packages}`)}`,
    )
  }
  const loaded = parts.map((part): [Part, unknown] => [part, load(`@temporalio/${part}`)])
  // Each name was loaded from the package whose types it has above.
  return Object.fromEntries(loaded) as Pick<Sdk, Part>
}

function isInstalled(from: NodeJS.Require, name: string): boolean {
  try {
    return Boolean(from.resolve(name))
  } catch {
    return false
  }
}

/** The namespace, TLS and API key, from the variables and the profile that Temporal's own tools read. */
export function connectionSettings(
  { envconfig }: Pick<Sdk, 'envconfig'>,
  address: string,
  env: Environment,
): { namespace: string; options: Envconfig.ClientConnectConfig['connectionOptions'] } {
  const given = Object.entries(env).flatMap(([name, value]) => (value ? [[name, value]] : []))
  const overrideEnvVars: Record<string, string> = Object.fromEntries(given)
  try {
    const { namespace = 'default', connectionOptions } = envconfig.loadClientConnectConfig({
      overrideEnvVars,
      // The SDK fails on a file with no profile in it.
      disableFile: !overrideEnvVars.TEMPORAL_PROFILE && !hasProfiles(envconfig, overrideEnvVars),
    })
    return { namespace, options: { ...connectionOptions, address } }
  } catch (error) {
    // A parser's further lines quote the file, which holds keys.
    const [cause] = messageOf(error).split('\n')
    throw new InputError(`Temporal's settings cannot be read: ${cause}`)
  }
}

function hasProfiles(
  envconfig: Sdk['envconfig'],
  overrideEnvVars: Record<string, string>,
): boolean {
  try {
    return Object.keys(envconfig.loadClientConfig({ overrideEnvVars }).profiles).length > 0
  } catch (error) {
    if (error instanceof TypeError) return false
    throw error
  }
}

/** The SDK wraps what went wrong in sentences that say only what it was trying. */
export const rootCause = (error: unknown): string =>
  error instanceof Error && error.cause
    ? rootCause(error.cause)
    : messageOf(error)
        .replace(/\s*Resolution note:.*$/s, '')
        .replace(/^tonic::.*message: "(.+?)".*$/s, '$1')
        .trim()
        .replace(/(?<![.!?`])$/, '.')
