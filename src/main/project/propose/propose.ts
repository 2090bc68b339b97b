import type { Commands } from '../../../shared/views/repository.ts'
import { listTree } from '../../git/list-tree.ts'
import { readFilesAt } from '../../git/read-files.ts'
import type { Repository } from '../../git/repository.ts'
import { MAKEFILES } from '../judges/parts.ts'
import { proposeForNode } from './node.ts'
import { nothing, type Project, type Proposal } from './project.ts'
import { proposeForPython, requirementFiles } from './python.ts'
import { memberManifests, WORKSPACE_FILE } from './workspaces.ts'

const telling = [
  'package.json',
  'pyproject.toml',
  'setup.cfg',
  'pytest.ini',
  WORKSPACE_FILE,
  ...requirementFiles,
  ...MAKEFILES,
]

/** Commands, guessed from the manifests of a commit. */
export async function proposeCommands(
  repo: Repository,
  commit: string,
): Promise<Pick<Commands, keyof Proposal>> {
  const [entries, texts] = await Promise.all([
    listTree(repo, commit),
    readFilesAt(repo, commit, telling),
  ])
  const project: Project = {
    paths: new Set(entries.map(({ path }) => path)),
    text: (path) => texts.get(path)?.replace(/^\uFEFF/, '') ?? '',
  }
  for (const [path, text] of await readFilesAt(repo, commit, memberManifests(project)))
    texts.set(path, text)
  const proposals = [proposeForNode, cargo, go, proposeForPython].map((propose) => propose(project))
  const checks = proposals.flatMap((proposal) => proposal.checks)
  return {
    setup: proposals.flatMap((proposal) => proposal.setup),
    // A makefile beside a manifest mostly wraps the same commands.
    checks: checks.length > 0 ? checks : make(project),
    testCommand: proposals.find(({ testCommand }) => testCommand)?.testCommand ?? null,
    format: proposals.find(({ format }) => format)?.format ?? null,
  }
}

function cargo({ paths }: Project): Proposal {
  return paths.has('Cargo.toml')
    ? { setup: [], checks: ['cargo test --workspace'], format: 'cargo fmt --all' }
    : nothing
}

function go({ paths }: Project): Proposal {
  return paths.has('go.mod')
    ? {
        setup: [],
        checks: ['go vet ./...', 'go test ./...'],
        testCommand: 'go test {files}',
        format: 'gofmt -w .',
      }
    : nothing
}

function make({ text }: Project): string[] {
  const rules = MAKEFILES.map(text).join('\n')
  const has = (target: string): boolean => new RegExp(`^${target}\\s*:(?!=)`, 'm').test(rules)
  const test = ['test', 'check'].filter(has).slice(0, 1)
  const lints = (target: string): boolean =>
    new RegExp(`^${target}\\s*:([^#\\n]*[ \\t])?lint(\\s|$)`, 'm').test(rules)
  const targets = has('lint') && !test.some(lints) ? ['lint', ...test] : test
  return targets.map((target) => `make ${target}`)
}
