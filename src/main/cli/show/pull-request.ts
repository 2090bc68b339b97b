import {
  pullRequestInBrief,
  type PullRequestView,
  THREAD_STANDINGS,
} from '../../../shared/views/pull-request.ts'
import { type Line, paragraph, section, styled, table } from './text.ts'
import { countdown } from './time.ts'

const QUOTED_CHARACTERS = 2000

export function showPullRequest(view: PullRequestView): Line[] {
  const checks = view.checks
    .filter(({ result }) => result !== 'passed' && result !== 'skipped')
    .map(({ name, result, taskId }) => [
      styled(result === 'failed' ? 'red' : 'cyan', result),
      taskId ? `${name} (${taskId})` : name,
    ])
  return section(pullRequestInBrief(view), [
    `  ${view.url}`,
    ...paragraph(describeFollowing(view), '  '),
    ...table(checks, '  '),
    ...view.threads.flatMap(showThread),
  ])
}

export function describeFollowing({ following, note }: PullRequestView): string {
  if (!following) return note ? `Not followed any more. ${note}` : ''
  const next = `The next look is ${countdown(following.nextAt, Date.now())}.`
  return note
    ? `${note} ${next}`
    : `Followed, ${following.round} of ${following.rounds} rounds used. ${next}`
}

function showThread({
  path,
  line,
  comments,
  standing,
  taskId,
}: PullRequestView['threads'][number]): Line[] {
  const state = `${THREAD_STANDINGS[standing]}${taskId ? ` (${taskId})` : ''}`
  // Whoever chooses a thread has to have seen what the agent will be told.
  const said = standing === 'yours' ? comments : []
  return [
    [
      `  ${path}${line === null ? '' : `:${line}`}  `,
      styled(standing === 'yours' ? 'yellow' : 'dim', state),
    ],
    ...said.flatMap(({ author, text, url }) =>
      paragraph(
        `${author}: ${text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}… The rest is at ${url}` : text}`,
        '    ',
      ),
    ),
  ]
}
