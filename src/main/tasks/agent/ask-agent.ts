import { partsOf, taggedIn } from '../../../shared/agent-message.ts'
import { readResult } from '../../agents/call/call-files.ts'
import { levelOf } from '../../../shared/settings.ts'
import type { NodeOptions } from '../../engine/node.ts'
import { type NodeOutcome, ok, retry, wait } from '../../engine/outcome.ts'
import { jobFolder } from '../../store/places.ts'
import type { Refused } from '../../store/rows/task.ts'
import type { CallRow } from '../../store/rows/work.ts'
import type { Tools } from '../../store/tools.ts'
import type { Turn } from '../../turns/follow-call.ts'
import { takeTurn } from '../../turns/turn.ts'
import { recordProgress } from '../rows.ts'
import { agentOf, isHandedBack } from '../state.ts'
import { holdTask, type TaskVisit } from '../visit.ts'
import { allowedCommands } from './allowed.ts'
import { conversationOf, takeUnheard } from './conversation.ts'
import { blockedInTurn } from './blocked.ts'
import { taskPrompt } from './prompt.ts'
import { withRefusals } from './refusals.ts'
import { flagStrayWrites } from './stray-writes.ts'

export interface Request extends Pick<CallRow, 'label'> {
  kind: 'work' | 'repair'
  /** What the agent needs to know beyond its task, as Markdown. */
  situation: string
}

const MAX_SUMMARY = 2000

/** Has the task's agent work until it has a change to show, holding the task while it has a question. */
export async function askAgent(
  tools: Tools<'store' | 'engine' | 'home' | 'env'>,
  visit: TaskVisit,
  { key, hint }: Pick<NodeOptions, 'key' | 'hint'>,
  request: Request,
): Promise<NodeOutcome> {
  const { store } = tools
  const { id } = visit.task
  const handedBack = (): boolean => isHandedBack(store.tasks.require(id))
  const control = { signal: visit.signal, halted: () => visit.halted() || handedBack() }
  const situation = [request.situation, hint && `Your last call did not finish: ${hint}`]
    .filter(Boolean)
    .join('\n\n')

  for (let round = 0; ; round++) {
    const turn = await takeTurn(
      tools,
      turnOf(tools, visit, `${key}.${round}`, { ...request, situation }),
      control,
    )
    if (handedBack()) return ok()
    if (turn.kind === 'waiting') return wait(turn.for)
    if (turn.kind === 'failed') return retry(turn.message)

    const { text, denials } = turn.result
    const question = taggedIn(text, 'question')
    const refused = denials.filter(({ tool }) => tool === 'Bash').map(({ command }) => command)
    refused.push(...(await blockedInTurn(tools, visit, `${key}.${round}`)))
    // An agent does not ask twice, though the refusal may be why it has a question or needs a repair.
    const earlier = request.kind === 'repair' || round > 0 ? store.tasks.require(id).denials : []
    const noted = {
      denials: [...new Set([...earlier, ...refused])],
      refusals: refusalsAfter(tools, visit, `${key}.${round}`),
    }
    if (!question) {
      await flagStrayWrites(tools, visit, turn.result.startedAt)
      const summary = partsOf(text)
        .map((part) => (part.tag ? `Not finished: ${part.text.trim()}` : part.text))
        .join('\n\n')
        .slice(0, MAX_SUMMARY)
      const unfinished = taggedIn(text, 'unfinished').slice(0, MAX_SUMMARY) || null
      recordProgress(store, id, { ...noted, unfinished, ...(summary && { summary }) })
      return ok()
    }
    const answered =
      store.tasks.require(id).notes.length > 0 || hasCalls(tools, visit, `${key}.${round + 1}`)
    if (answered) continue
    recordProgress(store, id, noted)
    return holdTask(tools, visit.task, { kind: 'question', text: question, items: refused })
  }
}

/** A call that ended at a limit counts too, and so does an earlier attempt, whose work is kept. */
function refusalsAfter(
  tools: Tools<'store' | 'home'>,
  { run, task, worktree }: TaskVisit,
  turnKey: string,
): Refused[] {
  const { calls, tasks } = tools.store
  const denials = calls
    .of(run.id)
    .filter(({ turn }) => turn === turnKey)
    .flatMap((call) => readResult(jobFolder(tools, call))?.denials ?? [])
  return withRefusals(tasks.require(task.id).refusals, denials, worktree.path)
}

export const hasCalls = ({ store }: Tools<'store'>, { run }: TaskVisit, turnKey: string): boolean =>
  store.calls.of(run.id).some(({ turn }) => turn === turnKey)

function turnOf(
  tools: Tools<'store' | 'engine' | 'home'>,
  { run, task, worktree }: TaskVisit,
  key: string,
  request: Request,
): Turn {
  const { runs, tasks } = tools.store
  const { effort, mcpServers } = run.settings
  return {
    key,
    runId: run.id,
    owner: task.id,
    kind: request.kind,
    label: request.label,
    attempt: task.attempt,
    worktree,
    sharesSession: true,
    // A person may allow more between two calls of a turn.
    get options() {
      return {
        level: levelOf(run.settings),
        effort: effort ?? undefined,
        mcpServers,
        allow: allowedCommands(runs.require(run.id), worktree.path),
      }
    },
    agent: () => agentOf(runs.require(run.id), tasks.require(task.id)),
    prompt: (call) => taskPrompt(tools, call, request.situation),
    takeNotes: () => takeUnheard(tools, task),
    conversation: conversationOf(tools),
  }
}
