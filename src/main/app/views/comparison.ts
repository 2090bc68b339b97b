import type { Comparison, Rival, Side } from '../../../shared/views/fork.ts'
import { changedFiles } from '../../git/changed-files.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Store } from '../../store/store.ts'
import type { Viewer } from '../backend.ts'
import { lookAtBranch } from '../look-at-branch.ts'
import { rangeBetween } from './branch.ts'
import { runView } from './run.ts'

/** What `other` is to `run`. */
function relationOf(other: RunRow, run: RunRow): string | null {
  if (run.fork?.of.id === other.id) return 'the original'
  const isKin = other.fork && [run.id, run.fork?.of.id].includes(other.fork.of.id)
  return other.fork && isKin ? `fork before wave ${other.fork.wave + 1}` : null
}

export function rivalsOf(store: Store, run: RunRow): Rival[] {
  const rank = (other: RunRow): number =>
    other.id === run.fork?.of.id ? 0 : relationOf(other, run) ? 1 : 2
  return store.runs
    .all()
    .filter(({ id, repo }) => id !== run.id && repo.commonDir === run.repo.commonDir)
    .filter(({ approvedAt, fork }) => approvedAt !== null || fork !== null)
    .toSorted((a, b) => rank(a) - rank(b) || b.createdAt - a.createdAt)
    .map((other) => ({ id: other.id, title: other.title, relation: relationOf(other, run) }))
}

export async function comparisonOf(tools: Viewer, run: RunRow, other: RunRow): Promise<Comparison> {
  const range = await rangeBetween(tools.store, other, run)
  for (const { id } of [run, other]) await lookAtBranch(tools, id)
  const partedAt = (original: RunRow, { fork }: RunRow): number | null =>
    fork?.of.id === original.id ? fork.wave : null
  const side = (one: RunRow, rival: RunRow): Side => ({
    ...sideOf(tools, one, partedAt(one, rival) ?? 0),
    relation: relationOf(one, rival),
  })
  const files = await changedFiles(run.repo, range)
  return {
    wave: partedAt(other, run) ?? partedAt(run, other),
    sides: [side(other, run), side(run, other)],
    files: files.map(({ path, added, removed }) => ({ path, added, removed })),
  }
}

/** A fork has no call or check of the waves that it came with, so only an original needs `fromWave`. */
function sideOf(tools: Viewer, { id }: RunRow, fromWave: number): Omit<Side, 'relation'> {
  const { title, status, branch, tasks, outcome, tokens } = runView(tools, id, null)
  const work = tasks.filter(({ undoes }) => undoes.length === 0)
  const evidence = work.flatMap((task) => (task.status === 'landed' ? task.evidence : []))
  const criteria = evidence.flatMap(({ criteria }) => criteria)
  const own = tasks.filter(({ wave, spans }) => wave >= fromWave && spans.length > 0)
  const spans = own
    .flatMap(({ spans }) => spans)
    .filter(({ kind }) => kind !== 'limit')
    .map((span) => ({ ...span, end: span.end ?? tools.store.now() }))
    .toSorted((a, b) => a.start - b.start)
  let [elapsedMs, reached] = [0, 0]
  for (const { start, end } of spans) {
    elapsedMs += Math.max(0, end - Math.max(start, reached))
    reached = Math.max(reached, end)
  }
  const calls = spans.filter(({ kind }) => ['work', 'repair', 'review'].includes(kind))
  return {
    id,
    title,
    status,
    branch,
    agents: [
      ...new Set(
        own.flatMap((task) => (task.undoes.length > 0 && task.tokens === 0 ? [] : task.agent)),
      ),
    ],
    tasks: work.map(({ id, status, undone }) => ({ id, landed: status === 'landed', undone })),
    verdict: outcome?.headline ?? null,
    evidence: {
      proven: evidence.filter(({ tests }) => tests === 'proven').length,
      reviewed: evidence.filter(({ reviewer }) => reviewer !== null).length,
      criteria: criteria.length,
      met: criteria.filter(({ verdict }) => verdict === 'met').length,
    },
    spent: {
      tokens: own.reduce((sum, task) => sum + task.tokens, 0),
      agentMs: calls.reduce((sum, { start, end }) => sum + end - start, 0),
      elapsedMs,
      repairs: calls.filter(({ kind }) => kind === 'repair').length,
    },
    tokens,
  }
}
