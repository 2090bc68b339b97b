import { variable, type Environment } from '../../process/environment.ts'
import { overrideVariable } from '../../process/find-program.ts'
import { billingStop } from './billing.ts'
import type { Billing, ProviderStatus, QuotaWindow } from './call.ts'
import { ask, findCli } from './cli.ts'
import type { Provider } from '../provider.ts'
import { providers } from '../registry.ts'

export interface StatusOptions {
  env: Environment
  billing?: Billing
  /** A repository, so that its own settings count too. */
  cwd?: string
}

/** Runs the CLI as a call would, but with no model call. */
export async function checkProvider(
  id: string,
  { env, billing = {}, cwd }: StatusOptions,
): Promise<ProviderStatus> {
  const provider = providers.get(id)
  const { name, signInCommand: command } = provider
  const cli = findCli(id, provider.environment(env, billing), cwd)
  const absent = {
    provider: id,
    name,
    found: false,
    path: cli?.path ?? null,
    version: null,
    signedIn: false,
    payer: null,
  }
  if (!cli) return { ...absent, problem: notFound(provider, env) }

  const [{ exitCode, stdout, all }, { signedIn, payer, refusal }] = await Promise.all([
    ask(cli, ['--version']),
    provider.login(cli, billing),
  ])
  if (exitCode !== 0) {
    const message = `${name} is at ${cli.path} but does not run: ${all.slice(0, 500)}`
    return { ...absent, problem: { message, command: provider.installCommand } }
  }
  const version = /\d+\.\d+\.\d+\S*/.exec(stdout)?.[0] ?? null
  const { minimumVersion: least, installCommand } = provider
  if (version && least && version.localeCompare(least, 'en', { numeric: true }) < 0) {
    const message = `Downbeat needs ${name} ${least} or newer, and this is ${version}. Update it with \`${installCommand}\`.`
    const problem = { message, command: installCommand }
    return { ...absent, found: true, version, signedIn, payer, problem }
  }
  const withheld = Object.keys(env).find(
    (key) => key.endsWith('_API_KEY') && env[key] && !cli.env[key],
  )
  const hint = withheld ? ` ${withheld} is used only if you allow API keys in the settings.` : ''
  const signedOut = signedIn ? null : `${name} is not signed in. Run \`${command}\`.${hint}`
  const message = refusal ? billingStop('api-key', refusal).message : signedOut
  return {
    ...absent,
    found: true,
    version,
    signedIn,
    payer,
    problem: message ? { message, command } : null,
  }
}

/** The quota now, with no model call. Null if the CLI cannot tell, as Claude only does in a call. */
export async function readQuota(id: string, env: Environment): Promise<QuotaWindow[] | null> {
  const provider = providers.get(id)
  const cli = findCli(id, provider.environment(env, {}))
  return (cli && (await provider.readQuota?.(cli))) ?? null
}

export function notFound(
  provider: Provider,
  env: Environment,
): { message: string; command: string } {
  const { id, name, installCommand: command } = provider
  const override = overrideVariable(id)
  const named = variable(env, override)
  const message = named
    ? `${name} was not found: ${override} names ${named}, which is not a program.`
    : `${name} was not found. Install it with \`${command}\`, or set ${override} to its path.`
  return { message, command }
}
