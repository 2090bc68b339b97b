import { execFileSync } from 'node:child_process'
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, posix } from 'node:path'

/** Paths and their content; null deletes a file. */
export type Files = Record<string, string | Uint8Array | null>

/** Keeps a developer's own git configuration out of a test. */
export const isolatedGit = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }

let parent: string | undefined

/** An empty folder that is deleted by `removeTemporaryFolders`, or when the process exits. */
export function temporaryFolder(): string {
  if (parent === undefined) {
    parent = realpathSync.native(mkdtempSync(join(tmpdir(), 'downbeat-test-')))
    process.once('exit', removeTemporaryFolders)
  }
  return mkdtempSync(join(parent, 'f'))
}

export function removeTemporaryFolders(): void {
  if (parent !== undefined) rmSync(parent, { recursive: true, force: true, maxRetries: 3 })
  parent = undefined
  process.off('exit', removeTemporaryFolders)
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    const file = join(folder, path)
    if (content === null) rmSync(file, { recursive: true, force: true })
    else {
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, content)
    }
  }
}

/** Runs git as a person would, and returns its trimmed output. */
export function gitIn(folder: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  return execFileSync('git', [...identity, '-c', 'core.quotePath=false', ...args], {
    cwd: folder,
    env: { ...process.env, ...isolatedGit },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim()
}

/** Every byte of a checkout, with its HEAD and index: equal before and after means untouched. */
export function checkoutState(root: string): Record<string, string> {
  // The rest of .git is not even listed, because the app may be removing a worktree from it.
  const filesIn = (folder: string): string[] =>
    readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = posix.join(folder, entry.name)
      if (folder === '.git' && !['HEAD', 'index'].includes(entry.name)) return []
      return entry.isDirectory() ? filesIn(path) : entry.isFile() ? [path] : []
    })
  const paths = filesIn('')
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), 'latin1')]))
}

export type TestRepository = ReturnType<typeof emptyRepository>

interface Options {
  /** The folder's name. The default has a space and a letter outside ASCII on purpose. */
  name?: string
  identity?: boolean
}

/** A repository on `main` with no commits. It can be passed wherever a `Repository` is wanted. */
export function emptyRepository({ name = 'my prøject', identity = true }: Options = {}) {
  const root = join(temporaryFolder(), name)
  const commonDir = join(root, '.git')
  const git = (...args: string[]) => gitIn(root, ...args)
  mkdirSync(root)
  git('init', '--quiet', '--initial-branch=main', '--template=')
  if (identity) {
    const user = '[user]\n\tname = Test\n\temail = test@example.com\n'
    writeFileSync(join(commonDir, 'config'), user, { flag: 'a' })
  }
  return {
    root,
    commonDir,
    git,
    write: (files: Files) => writeFiles(root, files),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    /** Writes the files, commits everything, and returns the commit. */
    commit(files: Files, message = 'Change files'): string {
      writeFiles(root, files)
      git('add', '--all')
      git('commit', '--quiet', '--allow-empty', '--no-verify', '--no-gpg-sign', '-m', message)
      return git('rev-parse', 'HEAD')
    },
    /** Installs a hook with this shell script as its body. */
    hook(hook: string, script: string): void {
      mkdirSync(join(commonDir, 'hooks'), { recursive: true })
      writeFileSync(join(commonDir, 'hooks', hook), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
    },
  }
}

/** A repository on `main` with one commit. */
export function createRepository(
  files: Files = { 'README.md': '# Sample\n' },
  options: Options = {},
): TestRepository {
  const repo = emptyRepository(options)
  repo.commit(files, 'First commit')
  return repo
}

/** Commits on a new branch from HEAD, switches back, and returns the commit. */
export function commitOnBranch(repo: TestRepository, branch: string, files: Files): string {
  repo.git('checkout', '--quiet', '-b', branch)
  const commit = repo.commit(files)
  repo.git('checkout', '--quiet', '-')
  return commit
}

/** Adds a bare repository on this disk as `origin`, pushes `main`, and returns its path. */
export function addRemote(repo: TestRepository): string {
  const remote = temporaryFolder()
  gitIn(remote, 'init', '--quiet', '--bare', '--initial-branch=main')
  repo.git('remote', 'add', 'origin', remote)
  repo.git('push', '--quiet', '--no-verify', '--set-upstream', 'origin', 'main')
  return remote
}

/** Commits a submodule that holds `lib.txt`, and returns the repository that it comes from. */
export function addSubmodule(repo: TestRepository, path = 'vendor/lib'): TestRepository {
  const library = createRepository({ 'lib.txt': 'library\n' }, { name: 'library' })
  repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.root, path)
  repo.commit({}, 'Add a submodule')
  return library
}

/** Makes every ordinary commit fail: the hooks refuse, and so does the signer. */
export function makeCommitsFail(repo: TestRepository): void {
  for (const hook of ['pre-commit', 'pre-merge-commit', 'commit-msg', 'post-checkout']) {
    repo.hook(hook, `echo "${hook} says no" >&2; exit 1`)
  }
  repo.git('config', 'commit.gpgSign', 'true')
  repo.git('config', 'gpg.program', 'false')
}
