import { parsePackageJson } from '../package-json.ts'
import { proposeTestCommand } from './node-tests.ts'
import { nothing, type Project, type Proposal } from './project.ts'

export function proposeForNode({ paths, text }: Project): Proposal {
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
  const usable = (name: string): boolean =>
    !/^\s*$|no test specified|--(watch(All)?|fix|write)(\s|$)/.test(scripts[name] ?? '')
  const typecheck = ['typecheck', 'type-check', 'check-types'].filter(usable).slice(0, 1)
  const names = [...typecheck, ...['lint', 'test'].filter(usable)]
  const format = ['format', 'fmt'].find(
    (name) => !/^\s*$|--(check|list-different)\b/.test(scripts[name] ?? ''),
  )
  return {
    testCommand: proposeTestCommand(manifest, manager.exec),
    format: format && `${manager.name} run ${format}`,
    setup: needsInstall
      ? [`${manager.name} ${isLocked(manager) ? manager.locked : manager.loose}`]
      : [],
    checks: (names.length > 0 ? names : ['build'].filter(usable)).map((name) =>
      // `bun test` is Bun's own runner, not the script.
      name === 'test' && manager.name !== 'bun'
        ? `${manager.name} test`
        : `${manager.name} run ${name}`,
    ),
  }
}
