import { listTitles } from '../../../shared/views/outlook.ts'
import { fetchBranch, type Online, type Remote } from '../../git/remote-branch.ts'
import { isAncestor, mergeBase, sharedByAll } from '../../git/revisions.ts'
import { runRefs } from '../../store/places.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Store } from '../../store/store.ts'
import { readBranches, type Strand, strandsUnder } from '../target/strands.ts'

interface Stack {
  under: Strand[]
  /** The branch at the bottom, and those of the runs on the way to it, nearest first. */
  bases: { base: string; stack: string[] }
}

export async function stackOf(store: Store, run: RunRow, aim: string): Promise<Stack> {
  const under = strandsUnder(store, run, await readBranches(store, run.repo))
  const stack: string[] = []
  let base = aim
  for (let next; (next = under.get(base)?.base) && !stack.includes(base); base = next)
    stack.push(base)
  return { under: [...under.values()], bases: { base, stack } }
}

/** Says where a request was opened, and whose commits it has beside the run's own. */
export async function describeOpened(
  { id, repo, head }: RunRow,
  { under }: Stack,
  { base, remote }: { base: string; remote: Remote },
  online: Online,
): Promise<string> {
  if (under.length === 0) return 'Opened a pull request.'
  const into = `${runRefs(id)}/base`
  const fetched = await fetchBranch(repo, { url: remote.url, branch: base, into }, online)
  const tip = fetched.kind === 'fetched' ? fetched.commit : null
  const carried = []
  for (const strand of under) {
    const shared = await mergeBase(repo, head, strand.head)
    if (!shared || shared === (await sharedByAll(repo, strand.starts()))) continue
    if (!tip || !(await isAncestor(repo, shared, tip))) carried.push(strand.title)
  }
  const owner = under.find(({ branch }) => branch === base)
  const onto = owner ? `${base}, on top of that of ${listTitles([owner.title])}` : base
  const carries = ` It also carries commits of ${listTitles(carried)}, which ${base} on ${remote.name} lacks.`
  return `Opened a pull request into ${onto}.${carried.length > 0 ? carries : ''}`
}
