import { RequestError } from './request-error.js'

/** `send` takes a request and gives its response: `overHttp(url)`, or an app itself. */
export function createClient(send) {
  async function call(method, path, body) {
    const answer = await send({ method, path, body })
    if (answer.status === 200) return answer.body
    throw new RequestError(answer.status, answer.body.error, answer.body.problems)
  }

  return {
    list: () => call('GET', '/widgets'),
    add: (widget) => call('POST', '/widgets', widget),
  }
}

export function overHttp(url) {
  return async ({ method, path, body }) => {
    const response = await fetch(url + path, { method, body: JSON.stringify(body) })
    return { status: response.status, body: await response.json() }
  }
}
