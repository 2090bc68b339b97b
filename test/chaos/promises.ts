import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import {
  checkoutState,
  gitIn,
  temporaryFolder,
  type TestRepository,
} from '../support/repository.ts'
import { BY_USER, type Texts } from './mishaps.ts'

/** What a run has left behind, and what it was meant to. */
export interface Aftermath {
  repo: TestRepository
  branch: string
  /** The branch's reflogs, of which a deleted branch has two. */
  reflogs: string[]
  commands: { setup: string[]; checks: string[] }
  tree: Texts
  /** What agents left that was not to land. */
  kept: Texts
  before: ReturnType<typeof belongings>
  calls: { played: string[]; expected: string[] }
}

export const belongings = (repo: TestRepository) => ({
  checkout: checkoutState(repo.root),
  stash: repo.git('stash', 'list', '--format=%H'),
})

const lines = (text: string) => text.split('\n').filter(Boolean)
const blobOf = (text: string) =>
  createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex')

/** A sentence for each promise that was broken. Only git and the agents' own log are asked, never the app. */
export function brokenPromises(aftermath: Aftermath): string[] {
  const { repo, branch, tree, kept, before, calls } = aftermath
  const now = belongings(repo)
  const inRefs = repo.git('rev-list', '--objects', '--glob=refs/*')
  const lost = Object.entries({ ...tree, ...kept }).filter(
    ([, text]) => !inRefs.includes(blobOf(text)),
  )
  const landed = lines(repo.git('ls-tree', '-r', '--format=%(path) %(objectname)', branch))
  const meant = Object.entries(tree).map(([path, text]) => `${path} ${blobOf(text)}`)
  return [
    ...headsOf(aftermath).flatMap((head) => faultOf(aftermath, head) ?? []),
    ...lost.map(([path]) => `${path} is in no ref`),
    ...(now.stash === before.stash ? [] : ["the user's stash was touched"]),
    ...(isDeepStrictEqual(now.checkout, before.checkout)
      ? []
      : ["the user's checkout was touched"]),
    ...(inRefs.includes(blobOf(before.checkout['.env'] ?? '')) ? ['.env is in a commit'] : []),
    ...beyond(calls.played, calls.expected).map((rule) => `a call too many: ${rule}`),
    ...beyond(calls.expected, calls.played).map((rule) => `a call is missing: ${rule}`),
    ...beyond(landed, meant).map((file) => `the branch should not have ${file}`),
    ...beyond(meant, landed).map((file) => `the branch lacks ${file}`),
  ]
}

/** What is left of `items` once one has been taken away for each of `others`. */
function beyond(items: string[], others: string[]): string[] {
  const left = [...items]
  for (const other of others) if (left.includes(other)) left.splice(left.indexOf(other), 1)
  return left
}

/** Where the branch is, and wherever anyone but the user has moved it. */
export function headsOf({ repo, branch, reflogs }: Aftermath): string[] {
  const moves = reflogs
    .filter((file) => existsSync(file))
    .flatMap((file) => lines(readFileSync(file, 'utf8')))
  const heads = moves.filter((move) => !move.endsWith(BY_USER)).map((move) => move.slice(41, 81))
  return [...new Set([...heads, repo.git('rev-parse', branch)])]
}

function faultOf({ repo, commands }: Aftermath, head: string): string | null {
  const clone = temporaryFolder()
  const failing = (some: string[]) =>
    some.find((command) => spawnSync(command, { cwd: clone, shell: true }).status !== 0)
  try {
    gitIn(clone, 'clone', '--quiet', '--shared', '--no-checkout', '--template=', repo.root, '.')
    gitIn(clone, 'checkout', '--quiet', '--detach', head)
    const failedSetup = failing(commands.setup)
    const afterSetup = gitIn(clone, 'diff')
    const failed = failedSetup ?? failing(commands.checks)
    if (failed) return `a fresh clone of ${head} fails ${failed}`
    return gitIn(clone, 'diff') === afterSetup
      ? null
      : `${head} is not the tree that the checks test`
  } finally {
    rmSync(clone, { recursive: true })
  }
}
