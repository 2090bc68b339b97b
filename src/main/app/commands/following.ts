import type { Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { ROUNDS } from '../../../shared/views/pull-request.ts'
import { count } from '../../../shared/wording.ts'
import { pullRequestView } from '../../delivery/pull-request/findings.ts'
import { endFollowing, startFollowing } from '../../delivery/pull-request/record.ts'
import { act, type Backend, decide } from '../backend.ts'

export function followingHandlers(
  backend: Backend,
): Handlers<`run.${'follow' | 'unfollow' | 'takeThread'}`> {
  const { store } = backend
  return {
    'run.follow': ({ runId, once = false, rounds }) =>
      act(backend, runId, 'follow', () => {
        store.runs.patch(runId, { trouble: null, paused: false })
        const most = rounds ?? store.pullRequests.require(runId).following?.rounds ?? ROUNDS.usual
        startFollowing(store, runId, { rounds: most, once })
        return once
          ? 'Asked for a look at the pull request.'
          : `Began to follow the pull request, for up to ${count(most, 'round')}.`
      }),

    'run.unfollow': ({ runId }) =>
      decide(backend, runId, () => {
        if (!store.pullRequests.get(runId)?.following)
          throw new InputError('No pull request of the run is being followed.')
        endFollowing(store, runId, null)
        return 'Stopped following the pull request.'
      }),

    'run.takeThread': ({ runId, upTo }) =>
      act(backend, runId, 'follow', () => {
        const row = store.pullRequests.require(runId)
        const thread = pullRequestView(row, store.tasks.of(runId)).threads.find(({ comments }) =>
          comments.some(({ url }) => url === upTo),
        )
        if (!thread) throw new InputError(`The pull request has no open thread with ${upTo}.`)
        if (thread.standing === 'taken') throw new InputError('That thread has its task already.')
        const others = row.chosen.filter((choice) => choice.thread !== thread.id)
        store.pullRequests.patch(runId, { chosen: [...others, { thread: thread.id, upTo }] })
        startFollowing(store, runId, { rounds: ROUNDS.usual, once: true })
        return `Chose the thread on ${thread.path} for a task.`
      }),
  }
}
