import { z } from 'zod'
import { graphql, nodesOf } from './graphql.ts'
import { gh, type Gh } from './run-gh.ts'

interface Draft {
  /** The address of the repository that the branch was pushed to. */
  pushedTo: string
  branch: string
  base: string
  title: string
  body: string
}

const FIND = `query ($id: ID!, $branch: String!) {
  node(id: $id) { ... on Repository {
    pullRequests(headRefName: $branch, states: OPEN, first: 100) { nodes { url headRepository { id } } }
  } }
}`

// `gh pr create` names a fork by its owner, which does not work for an organisation's. An id does.
const CREATE = `mutation ($input: CreatePullRequestInput!) {
  createPullRequest(input: $input) { pullRequest { url } }
}`

const withId = z.object({ id: z.string() })
const withUrl = z.object({ url: z.string() })
const foundSchema = z.object({
  node: z.object({
    pullRequests: z.object({
      nodes: nodesOf(withUrl.extend({ headRepository: withId.nullable() })),
    }),
  }),
})
const createdSchema = z.object({ createPullRequest: z.object({ pullRequest: withUrl }) })

/** Opens a pull request in the repository that `gh` aims at, or finds the one that the branch has. */
export async function openPullRequest(
  context: Gh,
  { pushedTo, branch, base, title, body }: Draft,
): Promise<{ url: string; isNew: boolean }> {
  const aimedAt = await repository(context)
  const head = await repository(context, pushedTo)
  const ask = <Data>(query: string, variables: object, schema: z.ZodType<Data>): Promise<Data> =>
    graphql(context, aimedAt.url, { query, variables }, schema)

  const { node } = await ask(FIND, { id: aimedAt.id, branch }, foundSchema)
  // The name matches in every fork.
  const open = node.pullRequests.nodes.find(({ headRepository }) => headRepository?.id === head.id)
  if (open) return { url: open.url, isNew: false }

  const input = {
    repositoryId: aimedAt.id,
    baseRefName: base,
    headRefName: branch,
    ...(head.id !== aimedAt.id && { headRepositoryId: head.id }),
    title,
    body,
  }
  const { createPullRequest } = await ask(CREATE, { input }, createdSchema)
  return { url: createPullRequest.pullRequest.url, isNew: true }
}

async function repository(context: Gh, ...address: string[]): Promise<{ id: string; url: string }> {
  const json = await gh(context, ['repo', 'view', '--json=id,url', '--', ...address])
  return withId.extend(withUrl.shape).parse(JSON.parse(json))
}
