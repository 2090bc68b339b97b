import { createRequire } from 'node:module'
import { buildClientSchema, type GraphQLSchema } from 'graphql'
import { gitIn } from '../repository.ts'

export const HOST = 'http://github.localhost'

export interface Job {
  name: string
  /** Null while it runs. */
  conclusion: string | null
  /** The commit that it ran on. */
  head: string
  log?: string
}

export interface Thread {
  path: string
  isResolved: boolean
  comments: { author: string; canPush: boolean; body: string }[]
}

export interface PullRequest {
  url: string
  state: string
  title: string
  body: string
  baseRefName: string
  headRefName: string
  base: Hosted
  head: Hosted
  threads: Thread[]
  /** A merged request keeps the head that it had, whatever is pushed later. */
  merged?: { head: string; as: string }
}

export interface Hosted {
  /** `owner/name`, which is its id too. */
  id: string
  bare: string
  issues: { title: string; body: string }[]
}

export interface State {
  repositories: Hosted[]
  pulls: PullRequest[]
  jobs: Job[]
}

let schema: GraphQLSchema | undefined

/** GitHub's published schema, so a query that GitHub would refuse is refused here. */
export function githubSchema() {
  const folder = new URL('.', import.meta.resolve('@octokit/graphql-schema'))
  return (schema ??= buildClientSchema(createRequire(folder)('./schema.json'), {
    assumeValid: true,
  }))
}

function page<Node>(all: Node[], { first, after }: { first: number; after?: string }) {
  if (first > 100) throw new Error('Requesting more than 100 records exceeds the `first` limit.')
  const end = Number(after ?? 0) + first
  return {
    nodes: all.slice(end - first, end),
    pageInfo: { hasNextPage: end < all.length, endCursor: String(end) },
  }
}

type Paging = Parameters<typeof page>[1]

function conflicts({ base, baseRefName }: PullRequest, head: string) {
  try {
    gitIn(base.bare, 'merge-tree', '--write-tree', baseRefName, head)
    return false
  } catch {
    return true
  }
}

/** The root of the graph, for the fields that Downbeat and `gh` ask for. */
export function resolvers({ repositories, pulls, jobs }: State) {
  function repository(id: string) {
    const hosted = repositories.find((each) => each.id === id)
    if (!hosted) throw new Error(`Could not resolve to a Repository with the name '${id}'.`)
    const url = `${HOST}/${id}`
    return {
      __typename: 'Repository',
      id,
      url,
      name: id.split('/')[1],
      owner: { __typename: 'Organization', id, login: id.split('/')[0] },
      hasIssuesEnabled: true,
      ref: ({ qualifiedName }: { qualifiedName: string }) =>
        gitIn(hosted.bare, 'for-each-ref', qualifiedName) ? { name: qualifiedName } : null,
      issueOrPullRequest({ number }: { number: number }) {
        const issue = hosted.issues[number - 1]
        if (!issue) throw new Error(`Could not resolve to an issue with the number of ${number}.`)
        return { __typename: 'Issue', id: number, number, url: `${url}/issues/${number}`, ...issue }
      },
      pullRequests: ({ headRefName, states }: { headRefName: string; states: string[] }) => ({
        nodes: pulls
          .filter((pull) => pull.base === hosted && pull.headRefName === headRefName)
          .filter(({ state }) => states.includes(state))
          .map(pullRequest),
      }),
    }
  }

  const checkRun = (job: Job) => ({
    __typename: 'CheckRun',
    ...job,
    databaseId: jobs.indexOf(job) + 1,
    detailsUrl: `${HOST}/jobs/${jobs.indexOf(job) + 1}`,
    checkSuite: { workflowRun: { event: 'pull_request', workflow: { name: 'CI' } } },
  })

  const thread = (pull: PullRequest, { comments, ...rest }: Thread, index: number) => ({
    ...rest,
    id: `${pulls.indexOf(pull)}.${index}`,
    line: 1,
    comments: (paging: Paging) =>
      page(
        comments.map(({ author, canPush, body }, number) => ({
          url: `${pull.url}#discussion_r${index}_${number}`,
          body,
          author: { __typename: 'User', login: author },
          pullRequestReview: { authorCanPushToRepository: canPush, state: 'COMMENTED' },
        })),
        paging,
      ),
  })

  function pullRequest(pull: PullRequest): object {
    const head = pull.merged?.head ?? gitIn(pull.head.bare, 'rev-parse', pull.headRefName)
    const ran = jobs.filter((job) => job.head === head).map(checkRun)
    const rollup = ran.length > 0 ? { contexts: (paging: Paging) => page(ran, paging) } : null
    return {
      __typename: 'PullRequest',
      ...pull,
      headRefOid: head,
      mergeCommit: pull.merged && { oid: pull.merged.as },
      mergeable: () =>
        pull.base === pull.head && conflicts(pull, head) ? 'CONFLICTING' : 'MERGEABLE',
      baseRepository: () => repository(pull.base.id),
      headRepository: () => repository(pull.head.id),
      commits: { nodes: [{ commit: { statusCheckRollup: rollup } }] },
      reviewThreads: (paging: Paging) =>
        page(
          pull.threads.map((each, index) => thread(pull, each, index)),
          paging,
        ),
    }
  }

  return {
    repository: ({ owner, name }: Record<string, string>) => repository(`${owner}/${name}`),
    node: ({ id }: { id: string }) => repository(id),
    resource({ url }: { url: string }) {
      const pull = pulls.find((each) => each.url === url)
      return pull && pullRequest(pull)
    },
    createPullRequest({ input }: { input: Record<string, string> }) {
      const {
        repositoryId,
        headRepositoryId = repositoryId,
        baseRefName = '',
        headRefName = '',
      } = input
      const [base, head] = [repositoryId, headRepositoryId].map((id) =>
        repositories.find((each) => each.id === id)!,
      ) as [Hosted, Hosted]
      if (!gitIn(base.bare, 'branch', '--list', baseRefName))
        throw new Error('Base ref must be a branch')
      if (!gitIn(head.bare, 'branch', '--list', headRefName))
        throw new Error('Head ref must be a branch')
      const url = `${HOST}/${base.id}/pull/${pulls.length + 1}`
      const { title = '', body = '' } = input
      pulls.push({
        url,
        state: 'OPEN',
        title,
        body,
        baseRefName,
        headRefName,
        base,
        head,
        threads: [],
      })
      return { pullRequest: { url } }
    },
    addPullRequestReviewThreadReply({ input }: { input: Record<string, string> }) {
      const [pull = 0, index = 0] = input.pullRequestReviewThreadId!.split('.').map(Number)
      pulls[pull]!.threads[index]!.comments.push({
        author: 'conductor',
        canPush: true,
        body: input.body!,
      })
      return { comment: { id: 'reply' } }
    },
  }
}
