import { batchError } from './operations.js'
import { stageWrites } from './staging.js'

/** Applies valid operations, all or none, and returns one result for each. */
export function runBatch(store, operations) {
  const staged = stageWrites(store)
  const problems = []

  operations.forEach(({ op, id, widget }, index) => {
    if (op === 'create') staged.insert(widget)
    else if (!staged.has(id)) problems.push({ index, text: `there is no widget ${id}` })
    else if (op === 'update') staged.update(id, widget)
    else staged.remove(id)
  })

  if (problems.length > 0) throw batchError(409, problems)
  return staged.commit().map((widget, index) => ({ op: operations[index].op, widget }))
}
