import { posix } from 'node:path'

/** Each brings a lockfile in line with its manifests, and all but Pipenv's upgrade nothing that they need not. */
const commands = new Map([
  ['package-lock.json', 'npm install --package-lock-only --ignore-scripts'],
  ['npm-shrinkwrap.json', 'npm install --package-lock-only --ignore-scripts'],
  ['pnpm-lock.yaml', 'pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts'],
  ['yarn.lock', 'yarn install --ignore-scripts'],
  ['bun.lock', 'bun install --lockfile-only'],
  ['bun.lockb', 'bun install --lockfile-only'],
  ['Cargo.lock', 'cargo update --workspace'],
  ['go.sum', 'go mod tidy'],
  ['uv.lock', 'uv lock'],
  // Poetry 1 upgrades everything without the option, and Poetry 2 refuses it.
  ['poetry.lock', 'poetry lock --no-update || poetry lock'],
  ['Pipfile.lock', 'pipenv lock'],
  ['Gemfile.lock', 'bundle lock'],
])

export function isLockfile(path: string): boolean {
  return commands.has(posix.basename(path))
}

/**
 * The command that regenerates a lockfile, and the folder to run it in (`.` for the root), or null
 * if the path is no lockfile. Its text tells Yarn's two formats apart.
 */
export function regenerateLockfile(
  path: string,
  text: string,
): { command: string; folder: string } | null {
  const name = posix.basename(path)
  const berry = name === 'yarn.lock' && /^__metadata:/m.test(text)
  const command = berry ? 'yarn install --mode=update-lockfile' : commands.get(name)
  return command === undefined ? null : { command, folder: posix.dirname(path) }
}
