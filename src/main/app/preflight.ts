import { hash } from 'node:crypto'
import { realpath } from 'node:fs/promises'
import { existsSync } from 'node:fs'
import { basename, join, relative, sep } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import type { Templates } from '../../shared/naming.ts'
import { openingsOf } from '../../shared/sandbox.ts'
import {
  isConfined,
  levelOf,
  PROVIDER_NAMES,
  type ProviderId,
  type RunSettings,
  splitAgent,
} from '../../shared/settings.ts'
import type { Commands, PreflightFinding, RepositoryView } from '../../shared/views/repository.ts'
import { count, listInProse } from '../../shared/wording.ts'
import type { Level, ProviderStatus, RoleContext } from '../agents/call/call.ts'
import { describeRoles } from '../agents/call/roles.ts'
import { providers } from '../agents/registry.ts'
import { lookForProvider, PAYERS } from '../capacity/providers.ts'
import { chosenUnconfined, fallsBack } from '../checks/sandbox/findings.ts'
import { type Inspection, inspectRepository } from '../git/inspect.ts'
import { resolveCommit } from '../git/revisions.ts'
import { sandboxProblem } from '../process/sandbox/availability.ts'
import { readCommands } from '../project/commands.ts'
import type { Store } from '../store/store.ts'
import type { Tools } from '../store/tools.ts'
import { aboutUnknownServers } from './mcp-servers.ts'

export interface Preflight {
  repo: Inspection
  view: RepositoryView & { commit: string }
  /** What `downbeat.json` says. The other commands are proposed. */
  given: Partial<Commands>
  templates: Templates
  /** Why the sandbox, if it is wanted, cannot be had. */
  noSandbox: string | null
}

/** Pins the base and reads the commands. It runs none of them, and writes nothing. */
export async function inspect(
  tools: Tools<'store' | 'env'>,
  path: string,
  base: string | undefined,
  settings: RunSettings,
  /** The base's commit, if it is not where the base is now. */
  at?: string,
): Promise<Preflight> {
  const repo = await inspectRepository(path)
  const isBranch = base !== undefined && repo.branches.includes(base)
  const commit =
    base === undefined
      ? repo.commit
      : await resolveCommit(repo, at ?? (isBranch ? `refs/heads/${base}` : base))
  if (commit === null)
    throw new InputError(`"${base}" is not a branch or a commit of ${repo.root}.`)
  const branch = base === undefined ? repo.branch : isBranch ? base : null
  const { commands, source, given, templates } = await readCommands(repo, commit)
  const noSandbox = isConfined(settings) ? await sandboxProblem(await tools.env) : null
  const findings = [
    ...aboutFolder(await realpath(path), repo.root),
    ...aboutCheckout(repo, branch, commit),
    ...(await aboutRoles(tools, repo.root, settings, noSandbox ? 'edit' : levelOf(settings))),
    ...aboutLevel(settings, noSandbox),
  ]
  const { root, branches } = repo
  const consented = hasConsent(tools.store, root, commands)
  return {
    repo,
    given,
    templates,
    noSandbox,
    view: {
      root,
      name: basename(root),
      branch,
      commit,
      branches,
      commands,
      source,
      consented,
      findings,
    },
  }
}

/** The baseline says what the sandbox confines, once that is proven. */
function aboutLevel(settings: RunSettings, noSandbox: string | null): PreflightFinding[] {
  if (!isConfined(settings)) return [chosenUnconfined(settings.permissions)]
  if (noSandbox === null) return []
  return [
    settings.permissions === 'auto' ? fallsBack(noSandbox) : { level: 'error', text: noSandbox },
  ]
}

/** The sandbox, asked for by name, is never done without. */
export function settingsFor({ noSandbox }: Preflight, settings: RunSettings): RunSettings {
  if (noSandbox === null) return settings
  if (settings.permissions === 'sandbox') throw new InputError(noSandbox)
  return { ...settings, permissions: 'edit' }
}

function aboutFolder(folder: string, root: string): PreflightFinding[] {
  const text = `The run takes the whole repository at ${root}, and commands start there.`
  if (folder === root) return []
  const parts = relative(root, folder).split(sep)
  const ignored = parts
    .map((_, at) => [...parts.slice(0, at + 1), 'downbeat.json'].join('/'))
    .filter((path) => existsSync(join(root, path)))
    .map((path): PreflightFinding => ({
      level: 'warning',
      text: `${path} is ignored: only the downbeat.json at the repository's root counts. Move its checks there, each with the paths that it concerns.`,
    }))
  return [{ level: 'info', text }, ...ignored]
}

function aboutCheckout(
  { uncommitted, upstream, submodules, ...repo }: Inspection,
  branch: string | null,
  commit: string,
): PreflightFinding[] {
  const isCheckedOut = branch === repo.branch
  const findings: (PreflightFinding | false)[] = [
    branch === null
      ? {
          level: 'warning',
          text: `The base is ${commit.slice(0, 7)}, on no branch, so there will be nothing to merge into.`,
        }
      : { level: 'ok', text: `The base is ${branch} at ${commit.slice(0, 7)}.` },
    isCheckedOut &&
      uncommitted.length > 0 && {
        level: 'warning',
        text: `Agents get the spec, but will not see your uncommitted changes: ${listInProse(uncommitted)}.`,
      },
    isCheckedOut &&
      upstream !== null &&
      upstream.behind > 0 && {
        level: 'warning',
        text: `${branch} is ${count(upstream.behind, 'commit')} behind ${upstream.name}.`,
      },
    submodules.length > 0 && {
      level: 'info',
      text: `Submodules are checked out for agents, but changes inside them cannot land: ${listInProse(submodules)}.`,
    },
  ]
  return findings.filter((finding) => finding !== false)
}

async function aboutRoles(
  tools: Tools<'env'>,
  cwd: string,
  { agent, planner, mcpServers }: RunSettings,
  level: Level,
): Promise<PreflightFinding[]> {
  const env = await tools.env
  const describe = (who: string, by: string, role: 'planner' | 'task'): PreflightFinding => {
    const { provider } = splitAgent(by)
    const given = describeRoles(provider, { cwd, env, mcpServers })[role]
    return { level: 'info', text: `${who} (${PROVIDER_NAMES[provider]}): ${describeRole(given)}` }
  }
  const obstacle = providers
    .get(splitAgent(agent).provider)
    .obstacle?.({ cwd, env, level }, process.platform)
  const unknown = await aboutUnknownServers(tools, mcpServers, [cwd])
  return [
    describe('Planner', planner ?? agent, 'planner'),
    describe('Task agents', agent, 'task'),
    ...[obstacle, unknown].flatMap((text) => (text ? { level: 'warning' as const, text } : [])),
  ]
}

function describeRole({ instructions, hooks, mcpServers }: RoleContext): string {
  const listed = (what: string, items: string[]): string =>
    items.length > 0 ? `${what} ${listInProse(items)}` : `no ${what}`
  const { allowed = [], withheld = [] } = Object.groupBy(mcpServers, ({ allowed }) =>
    allowed ? 'allowed' : 'withheld',
  )
  const names = (servers: { name: string }[]): string[] => servers.map(({ name }) => name)
  return `${[
    listed('instructions', instructions),
    listed(
      'hooks',
      hooks.map(({ event, source }) => `${event} (${source})`),
    ),
    listed('MCP servers', names(allowed)) +
      (withheld.length > 0 ? ` (withheld: ${listInProse(names(withheld))})` : ''),
  ].join('; ')}.`
}

export function aboutProvider({ name, version, payer, problem }: ProviderStatus): PreflightFinding {
  if (problem) return { level: 'error', text: problem.message }
  return {
    level: 'ok',
    text: `${name} ${version ?? ''} is signed in${payer ? `; paid by ${PAYERS[payer]}` : ''}.`,
  }
}

/** Refuses the work unless every CLI that it needs is there, signed in, and paid for as the user allows. */
export async function requireProviders(
  tools: Tools<'store' | 'env'>,
  ids: Iterable<ProviderId>,
  cwd: string,
): Promise<PreflightFinding[]> {
  const statuses = await Promise.all(
    [...new Set(ids)].map((provider) => lookForProvider(tools, provider, cwd)),
  )
  const problems = statuses.flatMap(({ problem }) => problem?.message ?? [])
  if (problems.length > 0) throw new InputError(problems.join(' '))
  return statuses.map(aboutProvider)
}

function digest(commands: Commands): string {
  const { setup, checks, quickChecks, allow, copy, testCommand, tests, format } = commands
  // Without these it is the digest of 0.1.0, whose consents still hold.
  const later = testCommand || format || tests.length > 0 ? [testCommand, tests, format] : []
  const { env, teardown } = commands
  const services = env.length + teardown.length > 0 ? [{ env, teardown }] : []
  return hash(
    'sha256',
    JSON.stringify([
      setup,
      checks,
      quickChecks,
      allow,
      copy,
      ...later,
      ...services,
      ...openingsOf(commands.sandbox),
    ]),
  )
}

export function hasConsent(store: Store, root: string, commands: Commands): boolean {
  const { setup, checks, quickChecks, allow, copy, testCommand, format } = commands
  const nothingToRun = ![
    setup,
    commands.teardown,
    commands.env,
    openingsOf(commands.sandbox),
    checks,
    quickChecks,
    allow,
    copy,
    testCommand,
    format,
  ]
    .flat()
    .some(Boolean)
  return nothingToRun || store.repositories.get(root)?.consents.includes(digest(commands)) === true
}

export function recordUse(store: Store, root: string, commands: Commands): void {
  const consents = [
    ...new Set([...(store.repositories.get(root)?.consents ?? []), digest(commands)]),
  ]
  store.repositories.put({ id: root, usedAt: store.now(), consents })
}
