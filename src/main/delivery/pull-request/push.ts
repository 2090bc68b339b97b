import { code } from '../../../shared/markdown.ts'
import { quoteTitle } from '../../../shared/wording.ts'
import { setRef } from '../../git/refs.ts'
import {
  fetchBranch,
  type Online,
  pushBranch,
  type Remote,
  remotesOf,
} from '../../git/remote-branch.ts'
import { isAncestor, mergeBase } from '../../git/revisions.ts'
import { advanceHead } from '../../landing/head.ts'
import { judgeTip, short } from '../../landing/judge-tip.ts'
import type { Control } from '../../process/control.ts'
import { hintWord } from '../../process/shell-word.ts'
import { recordEvent } from '../../store/history.ts'
import { runRefs } from '../../store/places.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { mergeOf } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { appendTask, whyNoMoreTasks } from '../../tasks/append.ts'
import { tasksOf } from '../../tasks/rows.ts'

type NotPushed =
  /** A task has been added that merges what others pushed. Push again when it has ended. */
  { kind: 'merging' } | { kind: 'halted' } | { kind: 'refused'; message: string }

type Pushing = Tools<'store' | 'engine' | 'home' | 'checks'>

const refused = (message: string): NotPushed => ({ kind: 'refused', message })

/** Brings the remote's branch level with the run's head, after taking in what others pushed to it. */
export async function pushRun(
  tools: Pushing,
  run: RunRow,
  online: Online,
  control: Control,
): Promise<{ kind: 'level'; remote: Remote; head: string } | NotPushed> {
  const { repo, branch, head } = run
  const [remote] = await remotesOf(repo)
  if (!remote)
    return refused('This repository has no remote. Add one with "git remote add origin URL".')
  const into = `${runRefs(run.id)}/pushed`
  const found = await fetchBranch(repo, { url: remote.url, branch, into }, online)
  if (found.kind === 'refused') return found
  const theirs = found.commit
  if (theirs === head) return { kind: 'level', remote, head }

  const pushed = tools.store.pullRequests.get(run.id)?.pushed
  // Pushing or merging now would bring back what someone has taken out on purpose.
  const wasRewritten = theirs && pushed && !(await isAncestor(repo, pushed, theirs))
  if (!theirs || (!wasRewritten && (await isAncestor(repo, theirs, head)))) {
    const push = await pushBranch(repo, { remote: remote.name, branch, commit: head }, online)
    return push.kind === 'refused' ? push : { kind: 'level', remote, head }
  }

  const where = `${branch} on ${remote.name}`
  if (!pushed && (await isAnothersWork(run, theirs)))
    return refused(
      `There is a ${where} already, with none of this run's work. Delete or rename it there.`,
    )
  if (wasRewritten ? head === pushed : await isAncestor(repo, head, theirs)) {
    const adopted = await adopt(tools, run, { theirs, where }, control)
    if (adopted === 'halted') return { kind: 'halted' }
    if (adopted) return { kind: 'level', remote, head: theirs }
  }
  if (!wasRewritten) return mergeIn(tools, run, { theirs, where })
  const follow = code(`git branch --force ${hintWord(branch)} ${short(theirs)}`)
  return refused(
    `${where} was rewritten by someone else, and Downbeat never pushes by force. To go on from their version, run ${follow} and put on it what it lacks.`,
  )
}

async function isAnothersWork({ repo, head, base }: RunRow, theirs: string): Promise<boolean> {
  const shared = await mergeBase(repo, head, theirs)
  return shared === null || isAncestor(repo, shared, base.commit)
}

/** The run has nothing that they lack, so their commit becomes its head, if it passes like any other. */
async function adopt(
  tools: Pushing,
  run: RunRow,
  { theirs, where }: { theirs: string; where: string },
  control: Control,
): Promise<boolean | 'halted'> {
  const verdict = await judgeTip(tools, run, { from: run.head, to: theirs }, control)
  if (verdict.kind !== 'passed') return verdict.kind === 'halted' && 'halted'
  await setRef(run.repo, `${runRefs(run.id)}/replaced-${short(run.head)}`, run.head)
  if ((await advanceHead(tools, run, [], theirs)).kind !== 'moved') return false
  recordEvent(tools.store, run, `Took in what others pushed to ${where}, up to ${short(theirs)}.`)
  return true
}

function mergeIn(
  { store }: Tools<'store'>,
  { id }: RunRow,
  { theirs, where }: { theirs: string; where: string },
): NotPushed {
  return store.atomically(() => {
    const run = store.runs.require(id)
    const tasks = tasksOf(store, id)
    const tried = tasks.find((task) => mergeOf(task) === theirs)
    const why = tried
      ? `${quoteTitle(tried.task)} did not land. Retry it.`
      : whyNoMoreTasks({ run, tasks })
    if (why)
      return refused(`Others have pushed to ${where}, which has to be taken in first. ${why}`)
    const description = `Others have pushed to ${where}, and their commits have been merged into your working folder. Make the two fit.`
    appendTask(
      store,
      run,
      { kind: 'pushed', commit: theirs },
      { title: 'Take in what others pushed', description },
    )
    recordEvent(store, run, `Others have pushed to ${where}. A task takes that in.`)
    return { kind: 'merging' }
  })
}
