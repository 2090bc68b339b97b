import { z } from 'zod'
import { graphql } from './graphql.ts'
import type { Gh } from './run-gh.ts'

const REPLY = `mutation ($thread: ID!, $body: String!) {
  addPullRequestReviewThreadReply(input: { pullRequestReviewThreadId: $thread, body: $body }) { comment { id } }
}`

export async function replyToThread(
  context: Gh,
  pullRequest: string,
  variables: { thread: string; body: string },
): Promise<void> {
  await graphql(context, pullRequest, { query: REPLY, variables }, z.unknown())
}
