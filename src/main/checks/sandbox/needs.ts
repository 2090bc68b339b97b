import { join, posix } from 'node:path'
import { HOST } from '../../../shared/sandbox.ts'
import { listTree } from '../../git/list-tree.ts'
import { readFilesAt } from '../../git/read-files.ts'
import { type Environment, variable } from '../../process/environment.ts'
import { findProgram } from '../../process/find-program.ts'
import { userHome } from '../../process/sandbox/policy.ts'
import { isLockfile } from '../../project/lockfiles.ts'
import type { RunRow, SandboxNeeds } from '../../store/rows/run.ts'

const ASK_MS = 20_000
const PYTHON = /^(pyproject\.toml|setup\.py|Pipfile|requirements.*\.txt)$/
/** Beside lockfiles, the files that name where packages come from. */
const SOURCES = /^(\.npmrc|\.yarnrc(\.yml)?|Gemfile|requirements.*\.txt)$/
/** Not every address: a lockfile also lists where to send donations. */
const SOURCE_URL =
  /(?:(?:resolved|tarball|registry|RegistryServer|remote|source|index-url)["':= ]+|\burl = ")(?:\w+\+)?(https?:\/\/[^\s"',/]+)/g

/** Where each tool keeps what it downloads, by the file that shows it is used. No folder of programs or settings is among them. */
function cachesOf(env: Environment): [RegExp, string[]][] {
  const home = userHome(env)
  const isMac = process.platform === 'darwin'
  const at = (name: string, usual: string): string => variable(env, name) ?? join(home, usual)
  const xdg = at('XDG_CACHE_HOME', '.cache')
  const cache = (...names: string[]): string[] =>
    names.map((name) => join(isMac ? join(home, 'Library/Caches') : xdg, name))
  const below = (folder: string, ...names: string[]): string[] =>
    names.map((name) => join(folder, name))
  const pnpm = isMac
    ? join(home, 'Library/pnpm')
    : join(at('XDG_DATA_HOME', '.local/share'), 'pnpm')
  return [
    [/^package\.json$/, [...cache('node-gyp'), join(xdg, 'node/corepack')]],
    [/^pnpm-lock\.yaml$/, [...cache('pnpm'), join(variable(env, 'PNPM_HOME') ?? pnpm, 'store')]],
    [/^yarn\.lock$/, [...cache(isMac ? 'Yarn' : 'yarn'), join(home, '.yarn/berry')]],
    [/^bun\.lockb?$/, [join(home, '.bun/install/cache')]],
    [/^Cargo\.toml$/, below(at('CARGO_HOME', '.cargo'), 'registry', 'git')],
    [PYTHON, cache('pip')],
    [/^uv\.lock$/, [variable(env, 'UV_CACHE_DIR') ?? join(xdg, 'uv')]],
    [/^poetry\.lock$/, cache('pypoetry')],
  ]
}

/** The hosts and caches that a repository's package managers use, by their own word and its files. */
export async function findNeeds(
  { repo, base }: Pick<RunRow, 'repo' | 'base'>,
  env: Environment,
): Promise<SandboxNeeds> {
  const paths = (await listTree(repo, base.commit)).map(({ path }) => path)
  const named = (pattern: RegExp): string[] =>
    paths.filter((path) => pattern.test(posix.basename(path)))
  /** None of these questions runs the repository's code. */
  const ask = async (marker: RegExp, name: string, args: string): Promise<string> => {
    const program = named(marker).length > 0 && findProgram(name, env)
    if (!program) return ''
    const { execa } = await import('execa')
    const { stdout } = await execa(program.command, [...program.args, ...args.split(' ')], {
      cwd: repo.root,
      env: {
        ...env,
        ...program.env,
        GOTOOLCHAIN: 'local',
        COLUMNS: '1000',
        npm_config_update_notifier: 'false',
      },
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
      timeout: ASK_MS,
    })
    return stdout
  }
  const [files, npm, go, pipConfig, pipHelp] = await Promise.all([
    readFilesAt(repo, base.commit, [...paths.filter(isLockfile), ...named(SOURCES)]),
    ask(/^package\.json$/, 'npm', 'config list --long --no-workspaces'),
    ask(/^go\.mod$/, 'go', 'env GOPROXY GOSUMDB GOMODCACHE GOCACHE GOPATH'),
    ask(PYTHON, 'pip3', 'config list'),
    // Only its help names the index that pip uses when none is set.
    ask(PYTHON, 'pip3', 'install --help'),
  ])
  const matches = (text: string, pattern: RegExp): string[] =>
    [...text.matchAll(pattern)].flatMap(([, found]) => found ?? [])
  const [registry] = matches(npm, /^registry = "(.+)"\s*$/gm)
  const [goProxy = '', goSums = '', goModules, goBuilds, goPath] = go.split('\n')
  const urls = [
    ...[...files.values()].flatMap((text) => matches(text, SOURCE_URL)),
    ...matches(npm, /^(?:@.+:)?registry = "(.+)"\s*$/gm),
    ...goProxy.split(/[,|]/),
    ...matches(goSums, /^([\w-]+\.[\w.-]+)/g).map((host) => `https://${host}`),
    ...matches(pipConfig, /index-url='(.+)'/g).flatMap((list) => list.split(/\s|\\n/)),
    ...matches(pipHelp, /Package Index \(default\s+(\S+)\)/g),
  ]
  const hosts = urls.flatMap((url) => URL.parse(url)?.host ?? []).filter((host) => HOST.test(host))
  return {
    hosts: [...new Set(hosts)].sort(),
    caches: [
      ...matches(npm, /^cache = "(.+)"\s*$/gm),
      ...[goModules, goBuilds, goPath && join(goPath, 'pkg/sumdb')].flatMap((path) =>
        path?.startsWith('/') ? path : [],
      ),
      ...cachesOf(env).flatMap(([marker, folders]) => (named(marker).length > 0 ? folders : [])),
    ],
    // The file that names it is hidden if it also holds a token. An address with a password is not stored.
    env: registry && !registry.includes('@') ? { npm_config_registry: registry } : {},
  }
}
