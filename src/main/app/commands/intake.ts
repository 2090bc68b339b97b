import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import type { Handlers } from '../../../shared/contract.ts'
import { NO_COMMANDS, NO_COMMITS, type RepositoryView } from '../../../shared/views/repository.ts'
import { makeFirstCommit } from '../../git/first-commit.ts'
import { NoCommitsError } from '../../git/inspect.ts'
import { openRepository } from '../../git/open-repository.ts'
import { specFromIssue } from '../../planning/github-issue.ts'
import { specFromFile } from '../../planning/spec.ts'
import { readSettings } from '../../store/settings.ts'
import type { Backend } from '../backend.ts'
import { examine } from '../doctor.ts'
import { inspect } from '../preflight.ts'
import { typedPath } from '../typed-path.ts'

type Name =
  | `repo.${'recent' | 'inspect' | 'firstCommit' | 'doctor'}`
  | `spec.${'fromFile' | 'fromIssue'}`
  | 'plan.import'

const RECENT = 12

/** What comes before a run: a repository, a spec, and perhaps a plan. */
export const intakeHandlers = (backend: Backend): Handlers<Name> => ({
  'repo.recent': () =>
    backend.store.repositories
      .all()
      .sort((a, b) => b.usedAt - a.usedAt)
      .map(({ id }) => id)
      .filter((root) => existsSync(root))
      .slice(0, RECENT),

  async 'repo.inspect'({ path: typed, base, settings }) {
    const path = typedPath(typed)
    try {
      const wanted = { ...readSettings(backend.store).run, ...settings }
      return (await inspect(backend, path, base, wanted)).view
    } catch (error) {
      if (error instanceof NoCommitsError) return withoutCommits(path)
      throw error
    }
  },

  async 'repo.firstCommit'({ path }) {
    await makeFirstCommit(typedPath(path))
  },
  'repo.doctor': ({ path }) => examine(backend, typedPath(path)),
  'spec.fromFile': ({ path }) => specFromFile(path),
  'spec.fromIssue': async ({ repo, issue }) =>
    specFromIssue({ cwd: repo, env: await backend.env, signal: backend.closing }, issue),

  async 'plan.import'({ path, ...options }) {
    // The Markdown parser is large, and most starts of the app never need it.
    const { bringPlan } = await import('../../planning/bring-plan.ts')
    return bringPlan(typedPath(path), options)
  },
})

async function withoutCommits(path: string): Promise<RepositoryView> {
  const { root } = await openRepository(path)
  const findings = [{ level: 'error' as const, text: NO_COMMITS }]
  return {
    root,
    name: basename(root),
    branch: null,
    commit: null,
    branches: [],
    commands: NO_COMMANDS,
    source: 'proposed',
    consented: false,
    findings,
  }
}
