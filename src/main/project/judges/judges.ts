import { posix } from 'node:path'
import type { Commands } from '../../../shared/views/repository.ts'
import { type Change, listChanges } from '../../git/changed-files.ts'
import type { Range } from '../../git/history.ts'
import type { Repository } from '../../git/repository.ts'
import { type Edit, readEdits } from '../weakening/edit.ts'
import { toolConfig } from '../weakening/edited-checks.ts'
import { mayHoldTests } from '../weakening/weakened-tests.ts'
import { hasParts, withBaseParts } from './parts.ts'
import { type Reach, reachOf } from './reach.ts'
import { isBesideTests, isTestData, testMatcher } from './test-files.ts'

/** A helper is anything else that tests use: fixtures, snapshots, shared code. */
export type Role = 'test' | 'helper' | 'config' | 'script' | 'ci' | 'code'

/** One path of a change. A rename is a deletion and an addition. */
export interface JudgedEdit extends Edit {
  role: Role
  /** Where a file that was renamed went. */
  movedTo: string | null
  /** For a file that judges only in part: its text with those parts as the base has them. */
  restored: string | null
}

const ci =
  /^(\.github\/(workflows|actions)\/|\.(circleci|buildkite|woodpecker|ci|husky)\/|\.(forgejo|gitea)\/workflows\/|\.gitlab\/ci\/|(\.(gitlab-ci|travis|drone|woodpecker|pre-commit-config)|(azure|bitbucket)-pipelines|\.?appveyor)\.ya?ml$|Jenkinsfile$)/
const otherConfig =
  /^(conftest\.py|noxfile\.py|\.pytest\.ini|\.?pytest\.toml|(vitest|jest)\.(workspace|setup)\.\w+|tsconfig.*\.json|\.npmrc|\.rspec|downbeat\.json)$/

/** Every path of a change, with the part that it has in judging that change. */
export async function sortChange(
  repo: Repository,
  range: Range,
  { checks, quickChecks, testCommand, tests }: Commands,
): Promise<JudgedEdit[]> {
  const [changes, reach] = await Promise.all([
    listChanges(repo, range),
    reachOf(repo, range.from, [...checks, ...quickChecks, testCommand ?? '']),
  ])
  const sides = changes.flatMap((change): Change[] =>
    change.oldPath === null
      ? [change]
      : [
          { ...change, path: change.oldPath, oldPath: null, status: 'deleted' },
          { ...change, oldPath: null, status: 'added' },
        ],
  )
  const isTest = testMatcher(tests)
  const needsText = ({ path }: Change): boolean =>
    mayHoldTests(path) || isTest(path, '') || isBesideTests(path) || hasParts(path) || isVite(path)
  const read = await readEdits(repo, range, sides.filter(needsText))
  const edits = new Map(read.map((edit) => [edit.path, edit]))
  const moves = new Map(changes.map(({ oldPath, path }) => [oldPath, path]))

  return sides.map((side) => {
    const edit = edits.get(side.path) ?? { ...side, before: '', after: '' }
    const { path, before, after } = edit
    const restored = hasParts(path) && !isTestData(path) ? withBaseParts(edit, reach.words) : null
    const role =
      restored !== null ? 'config' : roleOf(edit, isTest(path, `${before}\n${after}`), reach)
    return { ...edit, role, restored, movedTo: moves.get(path) ?? null }
  })
}

const isVite = (path: string): boolean => /(^|\/)vite\.config\.\w+$/.test(path)

function roleOf({ path, before, after }: Edit, isTest: boolean, { scripts }: Reach): Role {
  const name = posix.basename(path)
  const configures =
    toolConfig.test(name) ||
    otherConfig.test(name) ||
    (isVite(path) && /\btest\s*:/.test(before + after))
  if (configures && !isTestData(path)) return 'config'
  if (isTest) return 'test'
  if (scripts.has(path)) return 'script'
  if (ci.test(path)) return 'ci'
  return isBesideTests(path) ? 'helper' : 'code'
}
