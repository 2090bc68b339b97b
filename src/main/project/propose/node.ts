import { parsePackageJson } from '../package-json.ts'
import { runsScript } from './node-scripts.ts'
import { proposeTestCommand } from './node-tests.ts'
import { nothing, type Project, type Proposal } from './project.ts'
import { acrossWorkspace, memberManifests } from './workspaces.ts'

export function proposeForNode(project: Project): Proposal {
  const { paths, text } = project
  if (!paths.has('package.json')) return nothing
  const manifest = parsePackageJson(text('package.json'))
  const { scripts, dependencies, devDependencies, packageManager, workspaces } = manifest
  const berry = paths.has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(packageManager)
  // Without a lockfile, none is written: it would show up as every task's change.
  const managers = [
    {
      name: 'pnpm',
      exec: 'pnpm exec',
      locks: ['pnpm-lock.yaml'],
      locked: 'install --frozen-lockfile',
      loose: 'install --no-lockfile',
    },
    {
      name: 'yarn',
      exec: 'yarn run',
      locks: ['yarn.lock'],
      locked: berry ? 'install --immutable' : 'install --frozen-lockfile',
      // Set-up runs with CI=1, under which Yarn 2 and later refuse to install with no lockfile.
      loose: berry ? 'install --no-immutable' : 'install --no-lockfile',
    },
    {
      name: 'bun',
      exec: 'bun run',
      locks: ['bun.lock', 'bun.lockb'],
      locked: 'install --frozen-lockfile',
      loose: 'install --no-save',
    },
  ]
  const npm = {
    name: 'npm',
    exec: 'npx --no-install',
    locks: ['package-lock.json', 'npm-shrinkwrap.json'],
    locked: 'ci',
    loose: 'install --no-package-lock',
  }
  const isLocked = ({ locks }: typeof npm): boolean => locks.some((lock) => paths.has(lock))
  const manager =
    [...managers, npm].find(({ name }) => packageManager.startsWith(`${name}@`)) ??
    managers.find(isLocked) ??
    npm

  const needsInstall =
    Object.keys({ ...dependencies, ...devDependencies }).length > 0 ||
    workspaces !== undefined ||
    paths.has('pnpm-workspace.yaml')
  // A check must end by itself and change nothing, and `npm init` writes one that always fails.
  const isUsable = (script = ''): boolean =>
    !/^\s*$|no test specified|--(watch(All)?|fix|write)(\s|$)/.test(script)
  // A script at the root is taken to cover the packages. `bun test` is Bun's own runner, not the script.
  const checksFor = (name: string): string[] => {
    if (!isUsable(scripts[name])) return acrossWorkspace(project, manager.name, name, isUsable)
    return [
      name === 'test' && manager.name !== 'bun'
        ? `${manager.name} test`
        : `${manager.name} run ${name}`,
    ]
  }
  const typechecks = ['typecheck', 'type-check', 'check-types']
  const atRoot = typechecks.find((name) => isUsable(scripts[name]))
  const members = memberManifests(project).map((path) => parsePackageJson(text(path)).scripts)
  const isRunBy = (name: string, outer: string): boolean =>
    (isUsable(scripts[name]) ? [scripts] : members.filter((own) => isUsable(own[name]))).every(
      (own) =>
        // Only the scripts that are proposed count: the root's, or failing that the packages'.
        isUsable(own[outer]) &&
        (own === scripts || !isUsable(scripts[outer])) &&
        runsScript(own, outer, name, !berry),
    )
  const checks = [...(atRoot ? [atRoot] : typechecks), 'lint', 'test']
    .filter((name, at, all) => !all.slice(at + 1).some((outer) => isRunBy(name, outer)))
    .flatMap(checksFor)
  const format = ['format', 'fmt'].find(
    (name) => !/^\s*$|--(check|list-different)\b/.test(scripts[name] ?? ''),
  )
  return {
    testCommand: proposeTestCommand(manifest, manager.exec),
    format: format && `${manager.name} run ${format}`,
    setup: needsInstall
      ? [`${manager.name} ${isLocked(manager) ? manager.locked : manager.loose}`]
      : [],
    checks: checks.length > 0 ? checks : checksFor('build'),
  }
}
