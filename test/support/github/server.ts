import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { buffer, json } from 'node:stream/consumers'
import { execa } from 'execa'
import { execute, parse, validate } from 'graphql'
import { gitIn, isolatedGit, temporaryFolder, type TestRepository } from '../repository.ts'
import { githubSchema, HOST, type Hosted, resolvers, type State } from './graph.ts'

/** Answers in place of the API while it is set. It may also leave the request hanging. */
type Outage = (response: ServerResponse) => void

/**
 * A GitHub on loopback for the real `gh` and git. Both are told to use it as their proxy, and it
 * forwards nothing, so no request leaves the machine.
 */
export async function startGitHub() {
  const root = temporaryFolder()
  const state: State = { repositories: [], pulls: [], jobs: [] }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url ?? '', HOST)
    if (url.host === 'github.localhost') return serveGit(root, url, request, response)
    github.requests++
    if (github.outage) return github.outage(response)
    if (!request.headers.authorization) return refusing(401, 'Requires authentication')(response)
    const job = /\/actions\/jobs\/(\d+)\/logs$/.exec(url.pathname)?.[1]
    const log = job && state.jobs[Number(job) - 1]?.log
    if (log) return response.setHeader('content-type', 'text/plain').end(log)
    if (url.pathname !== '/graphql') return refusing(404, 'Not Found')(response)

    const { query, variables } = (await json(request)) as { query: string; variables: never }
    const [schema, document] = [githubSchema(), parse(query)]
    const errors = validate(schema, document)
    const result =
      errors.length > 0
        ? { errors }
        : await execute({
            schema,
            document,
            variableValues: variables,
            rootValue: resolvers(state),
          })
    return response.setHeader('content-type', 'application/json').end(JSON.stringify(result))
  }

  const server = createServer((request, response) => void answer(request, response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const proxy = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  const github = {
    ...state,
    outage: null as Outage | null,
    /** To the API. */
    requests: 0,
    env: {
      GH_HOST: 'github.localhost',
      GH_TOKEN: 'scripted',
      GH_CONFIG_DIR: temporaryFolder(),
      GH_TELEMETRY: '0',
      http_proxy: proxy,
      https_proxy: proxy,
    },
    /** Makes a repository of `repo`'s main, and adds it as a remote. */
    host(repo: TestRepository, id = 'acme/widget', remote = 'origin'): Hosted {
      const bare = join(root, `${id}.git`)
      gitIn(
        root,
        'clone',
        '--quiet',
        '--bare',
        '--template=',
        '--single-branch',
        '-b',
        'main',
        repo.root,
        bare,
      )
      repo.git('remote', 'add', remote, `${HOST}/${id}.git`)
      state.repositories.push({ id, bare, issues: [] })
      return state.repositories.at(-1)!
    },
    close() {
      server.closeAllConnections()
      server.close()
    },
    [Symbol.dispose]: () => github.close(),
  }
  return github
}

export const refusing =
  (status: number, message: string, headers = {}): Outage =>
  (response) =>
    void response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ message }))

async function serveGit(
  root: string,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
) {
  const { stdout } = await execa('git', ['http-backend'], {
    input: await buffer(request),
    encoding: 'buffer',
    stripFinalNewline: false,
    reject: false,
    env: {
      ...isolatedGit,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'conductor',
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    },
  })
  const output = Buffer.from(stdout)
  const end = output.indexOf('\r\n\r\n')
  const lines = output.subarray(0, end).toString().split('\r\n')
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')))
  return response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4))
}
