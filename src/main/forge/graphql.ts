import { z } from 'zod'
import { gh, type Gh } from './run-gh.ts'

/** Asks the GitHub that `url` is on. Values go as variables on stdin, so no text is ever read as a query or a flag. */
export async function graphql<Data>(
  context: Gh,
  url: string,
  request: { query: string; variables: object },
  schema: z.ZodType<Data>,
): Promise<Data> {
  const args = ['api', 'graphql', `--hostname=${new URL(url).host}`, '--include', '--input=-']
  const response = await gh(context, args, JSON.stringify(request))
  const body = response.slice(response.search(/\r?\n\r?\n/))
  return z.object({ data: schema }).parse(JSON.parse(body)).data
}

/** A connection's entries. GitHub gives null for one that the account may not see. */
export const nodesOf = <Node>(node: z.ZodType<Node>): z.ZodType<Node[]> =>
  z.array(node.nullable()).transform((nodes) => nodes.filter((each) => each !== null))
