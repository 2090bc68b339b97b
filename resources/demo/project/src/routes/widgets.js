import { RequestError } from '../request-error.js'
import { widgetProblems } from '../widget.js'

export function widgetRoutes({ store }) {
  function existing(id) {
    if (!store.has(id)) throw new RequestError(404, `There is no widget ${id}.`)
    return id
  }

  return {
    'GET /widgets': () => store.list(),
    'POST /widgets': ({ body }) => store.insert(valid(body)),
    'PATCH /widgets/ID': ({ id, body }) =>
      store.update(existing(id), valid(body, { partial: true })),
    'DELETE /widgets/ID': ({ id }) => store.remove(existing(id)),
  }
}

function valid(fields, options) {
  const problems = widgetProblems(fields, options)
  if (problems.length > 0) throw new RequestError(422, 'The widget is not valid.', problems)
  return fields
}
