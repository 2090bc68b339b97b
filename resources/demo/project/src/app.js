import { readConfig } from './config.js'
import { createStore } from './db/store.js'
import { RequestError } from './request-error.js'
import { widgetRoutes } from './routes/widgets.js'

/** Returns a function from a request to its response, so that tests need no socket. */
export function createApp({ store = createStore(), config = readConfig() } = {}) {
  const routes = widgetRoutes({ store, config })

  return ({ method, path, body }) => {
    const id = Number(/\d+$/.exec(path)?.[0])
    const route = routes[`${method} ${path.replace(/\d+$/, 'ID')}`]
    try {
      if (!route) throw new RequestError(404, `There is no route ${method} ${path}.`)
      return { status: 200, body: route({ id, body }) }
    } catch (error) {
      if (!(error instanceof RequestError)) throw error
      return { status: error.status, body: { error: error.message, problems: error.problems } }
    }
  }
}
