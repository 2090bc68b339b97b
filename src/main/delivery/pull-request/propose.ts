import type { Delivery } from '../../../shared/views/run.ts'
import { whileWanted } from '../../capacity/halts.ts'
import { openPullRequest } from '../../forge/open-pull-request.ts'
import { ForgeError } from '../../forge/run-gh.ts'
import { treeOf } from '../../git/revisions.ts'
import type { Control } from '../../process/control.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { Tools } from '../../store/tools.ts'
import { pullRequestBody, subjectOf } from '../describe.ts'
import { pushRun } from './push.ts'
import { recordPush } from './record.ts'
import { describeOpened, stackOf } from './stack.ts'

/** `working` is asked for again once the task that it has added has ended. */
type Proposed = Pick<Delivery, 'state' | 'message'> & { url?: string }

/** Pushes the run's branch, and opens its pull request unless it has one. */
export function propose(
  tools: Tools,
  run: RunRow,
  base: string,
  control: Control,
): Promise<Proposed> {
  const stopped: Proposed = {
    state: 'refused',
    message: 'It was stopped. The branch may have been pushed.',
  }
  return whileWanted(tools.store, control, stopped, async (signal) => {
    const env = await tools.env
    const push = await pushRun(tools, run, { env, signal }, control)
    if (push.kind === 'halted') return stopped
    if (push.kind === 'merging')
      return { state: 'working', message: 'Taking in what others pushed.' }
    if (push.kind === 'refused') return { state: 'refused', message: push.message }

    const { repo, branch } = run
    const body = pullRequestBody(tools, { ...run, head: push.head }, await treeOf(repo, push.head))
    const stack = await stackOf(tools.store, run, base)
    const draft = {
      pushedTo: push.remote.url,
      branch,
      ...stack.bases,
      title: subjectOf(tools, run),
      body,
    }
    try {
      const { url, openedOn } = await openPullRequest({ cwd: repo.root, env, signal }, draft)
      recordPush(tools.store, run.id, url, push.head)
      const message = openedOn
        ? await describeOpened(run, stack, { base: openedOn, remote: push.remote }, { env, signal })
        : 'Pushed to the open pull request.'
      return { state: 'delivered', message, url }
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error
      const message = `${branch} was pushed to ${push.remote.name}, but no pull request was opened. ${error.message}`
      return { state: 'refused', message }
    }
  })
}
