import { RequestError } from '../request-error.js'
import { widgetProblems } from '../widget.js'
import { batchError, OPERATIONS } from './operations.js'

/** Returns the operations of a request's body, or throws with every problem in them. */
export function validateBatch(body, { maxBatchSize }) {
  const operations = body?.operations
  if (!Array.isArray(operations)) throw new RequestError(422, 'operations must be a list.')
  if (operations.length > maxBatchSize) {
    throw new RequestError(413, `A batch holds at most ${maxBatchSize} operations.`)
  }
  const problems = operations.flatMap((operation, index) =>
    problemsOf(operation).map((text) => ({ index, text })),
  )
  if (problems.length > 0) throw batchError(422, problems)
  return operations
}

function problemsOf(operation) {
  if (typeof operation?.op !== 'string' || !Object.hasOwn(OPERATIONS, operation.op)) {
    return [`op must be one of ${Object.keys(OPERATIONS).join(', ')}`]
  }
  const needs = OPERATIONS[operation.op]
  const problems = needs.id && !Number.isInteger(operation.id) ? ['id must be a whole number'] : []
  if (needs.widget === 'none') return problems
  return [...problems, ...widgetProblems(operation.widget, { partial: needs.widget === 'partial' })]
}
