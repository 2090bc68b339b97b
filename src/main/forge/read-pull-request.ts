import { z } from 'zod'
import type { ForgeCheck, ForgeState, ForgeThread } from '../../shared/views/pull-request.ts'
import { graphql, nodesOf } from './graphql.ts'
import { ForgeError, type Gh } from './run-gh.ts'

const QUERY = `query ($url: URI!, $moreChecks: Boolean!, $checks: String, $moreThreads: Boolean!, $threads: String) {
  resource(url: $url) { ... on PullRequest {
    state mergeable headRefOid mergeCommit { oid } baseRefName baseRepository { url }
    commits(last: 1) @include(if: $moreChecks) { nodes { commit { statusCheckRollup {
      contexts(first: 100, after: $checks) {
        pageInfo { hasNextPage endCursor }
        nodes {
          ... on CheckRun {
            name conclusion detailsUrl databaseId title summary
            checkSuite { workflowRun { event workflow { name } } }
          }
          ... on StatusContext { context state targetUrl description }
        }
      }
    } } } }
    reviewThreads(first: 50, after: $threads) @include(if: $moreThreads) {
      pageInfo { hasNextPage endCursor }
      nodes {
        id isResolved path line
        comments(first: 100) {
          nodes { url body author { login } pullRequestReview { authorCanPushToRepository state } }
        }
      }
    }
  } }
}`

const text = z.string().nullable()
const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: text })

const RESULTS: Record<string, ForgeCheck['result']> = {
  SUCCESS: 'passed',
  FAILURE: 'failed',
  ERROR: 'failed',
  TIMED_OUT: 'failed',
  STARTUP_FAILURE: 'failed',
  // No failure, since a matrix cancels its other jobs when one fails.
  CANCELLED: 'cancelled',
  ACTION_REQUIRED: 'held',
  NEUTRAL: 'skipped',
  SKIPPED: 'skipped',
  STALE: 'skipped',
}
const resultOf = (word: string | null): ForgeCheck['result'] => RESULTS[word ?? ''] ?? 'running'

/** `of` is the same for a job and its reruns. */
type Attempt = ForgeCheck & { of: string; order: number }

const checkRunSchema = z
  .object({
    name: z.string(),
    conclusion: text,
    detailsUrl: text,
    databaseId: z.number().nullable(),
    title: text,
    summary: text,
    checkSuite: z.object({
      workflowRun: z
        .object({ event: z.string(), workflow: z.object({ name: z.string() }) })
        .nullable(),
    }),
  })
  .transform(({ checkSuite: { workflowRun }, ...run }): Attempt => {
    const name = workflowRun ? `${workflowRun.workflow.name} / ${run.name}` : run.name
    return {
      name,
      result: resultOf(run.conclusion),
      url: run.detailsUrl,
      jobId: workflowRun && run.databaseId,
      summary: [run.title, run.summary].filter(Boolean).join('\n').slice(0, 4000),
      of: `${workflowRun?.event} ${name}`,
      order: run.databaseId ?? 0,
    }
  })

const statusSchema = z
  .object({ context: z.string(), state: z.string(), targetUrl: text, description: text })
  .transform(({ context, state, targetUrl, description }): Attempt => ({
    name: context,
    result: resultOf(state),
    url: targetUrl,
    jobId: null,
    summary: description ?? '',
    of: context,
    order: 0,
  }))

const commentSchema = z.object({
  url: z.string(),
  body: z.string(),
  author: z.object({ login: z.string() }).nullable(),
  pullRequestReview: z
    .object({ authorCanPushToRepository: z.boolean(), state: z.string() })
    .nullable(),
})

const threadSchema = z
  .object({
    id: z.string(),
    isResolved: z.boolean(),
    path: z.string(),
    line: z.int().nullable(),
    comments: z.object({ nodes: nodesOf(commentSchema) }),
  })
  .transform(({ comments, ...thread }): ForgeThread => ({
    ...thread,
    // The account sees its own review before it is submitted.
    comments: comments.nodes
      .filter(({ pullRequestReview }) => pullRequestReview?.state !== 'PENDING')
      .map(({ url, body, author, pullRequestReview }) => ({
        url,
        text: body,
        author: author?.login ?? 'a deleted account',
        canPush: pullRequestReview?.authorCanPushToRepository ?? false,
      })),
  }))

const contextsSchema = z.object({
  pageInfo,
  nodes: nodesOf(z.union([checkRunSchema, statusSchema])),
})
const commitSchema = z.object({
  statusCheckRollup: z.object({ contexts: contextsSchema }).nullable(),
})
const pageSchema = z.object({
  resource: z
    .object({
      state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
      mergeable: z.string(),
      headRefOid: z.string(),
      mergeCommit: z.object({ oid: z.string() }).nullable(),
      baseRefName: z.string(),
      baseRepository: z.object({ url: z.string() }),
      commits: z.object({ nodes: nodesOf(z.object({ commit: commitSchema })) }).optional(),
      reviewThreads: z.object({ pageInfo, nodes: nodesOf(threadSchema) }).optional(),
    })
    .nullable(),
})

const STATES = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const

/** One request, and one more for each further page of checks or threads. */
export async function readPullRequest(context: Gh, url: string): Promise<ForgeState> {
  const attempts: Attempt[] = []
  const threads: ForgeThread[] = []
  let variables: object = { url, moreChecks: true, moreThreads: true }
  let head: string | undefined
  for (;;) {
    const { resource } = await graphql(context, url, { query: QUERY, variables }, pageSchema)
    if (!resource) throw new ForgeError('refused', `GitHub shows this account nothing at ${url}.`)
    // After a push between two pages, the checks so far are another commit's.
    if (resource.headRefOid !== (head ??= resource.headRefOid)) return readPullRequest(context, url)
    const checkPage = resource.commits?.nodes[0]?.commit.statusCheckRollup?.contexts
    const threadPage = resource.reviewThreads
    attempts.push(...(checkPage?.nodes ?? []))
    threads.push(...(threadPage?.nodes ?? []))
    const moreChecks = checkPage?.pageInfo.hasNextPage ?? false
    const moreThreads = threadPage?.pageInfo.hasNextPage ?? false
    if (!moreChecks && !moreThreads) {
      return {
        state: STATES[resource.state],
        head,
        mergedAs: resource.mergeCommit?.oid ?? null,
        base: { branch: resource.baseRefName, repository: resource.baseRepository.url },
        conflicts: resource.mergeable === 'CONFLICTING',
        checks: latestOf(attempts),
        threads: threads.filter(({ comments }) => comments.length > 0),
      }
    }
    const cursors = {
      checks: checkPage?.pageInfo.endCursor,
      threads: threadPage?.pageInfo.endCursor,
    }
    variables = { url, moreChecks, moreThreads, ...cursors }
  }
}

function latestOf(attempts: Attempt[]): ForgeCheck[] {
  const inOrder = attempts.toSorted((a, b) => a.order - b.order)
  return [...new Map(inOrder.map(({ of, order: _order, ...check }) => [of, check])).values()]
}
