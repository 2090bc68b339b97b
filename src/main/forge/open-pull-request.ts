import { z } from 'zod'
import { graphql, nodesOf } from './graphql.ts'
import { ForgeError, gh, type Gh } from './run-gh.ts'

interface Draft {
  /** The address of the repository that the branch was pushed to. */
  pushedTo: string
  branch: string
  base: string
  /** The branches between it and `base`, nearest first. The first with an open request is taken instead. */
  stack?: readonly string[]
  title: string
  body: string
}

const FIND = `query ($id: ID!, $branch: String!) {
  node(id: $id) { ... on Repository {
    pullRequests(headRefName: $branch, states: OPEN, first: 100) { nodes { url headRepository { id } } }
  } }
}`

const HAS = `query ($id: ID!, $ref: String!) {
  node(id: $id) { ... on Repository { ref(qualifiedName: $ref) { name } } }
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
const hasSchema = z.object({ node: z.object({ ref: z.object({}).nullable() }) })
const createdSchema = z.object({ createPullRequest: z.object({ pullRequest: withUrl }) })

/** Opens a pull request in the repository that `gh` aims at, or finds the one that the branch has. */
export async function openPullRequest(
  context: Gh,
  { pushedTo, branch, base: root, stack = [], title, body }: Draft,
): Promise<{ url: string; openedOn: string | null }> {
  const aimedAt = await repository(context)
  const head = await repository(context, pushedTo)
  const ask = <Data>(query: string, variables: object, schema: z.ZodType<Data>): Promise<Data> =>
    graphql(context, aimedAt.url, { query, variables }, schema)

  const requestOf = async (branch: string): Promise<{ url: string } | undefined> => {
    const { node } = await ask(FIND, { id: aimedAt.id, branch }, foundSchema)
    // The name matches in every fork.
    return node.pullRequests.nodes.find(({ headRepository }) => headRepository?.id === head.id)
  }
  const open = await requestOf(branch)
  if (open) return { url: open.url, openedOn: null }

  let base = root
  // A branch of a fork cannot be a base.
  for (const below of head.id === aimedAt.id ? stack : []) {
    if (!(await requestOf(below))) continue
    base = below
    break
  }
  const { node } = await ask(HAS, { id: aimedAt.id, ref: `refs/heads/${base}` }, hasSchema)
  if (!node.ref)
    throw new ForgeError(
      'refused',
      `${aimedAt.url} has no branch ${base}. Push it, or change the run's target.`,
    )

  const input = {
    repositoryId: aimedAt.id,
    baseRefName: base,
    headRefName: branch,
    ...(head.id !== aimedAt.id && { headRepositoryId: head.id }),
    title,
    body,
  }
  const { createPullRequest } = await ask(CREATE, { input }, createdSchema)
  return { url: createPullRequest.pullRequest.url, openedOn: base }
}

async function repository(context: Gh, ...address: string[]): Promise<{ id: string; url: string }> {
  const json = await gh(context, ['repo', 'view', '--json=id,url', '--', ...address])
  return withId.extend(withUrl.shape).parse(JSON.parse(json))
}
