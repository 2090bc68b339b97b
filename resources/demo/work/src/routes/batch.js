import { runBatch } from '../batch/run.js'
import { validateBatch } from '../batch/validate.js'

export function batchRoutes({ store, config }) {
  return {
    'POST /batch': ({ body }) => ({ results: runBatch(store, validateBatch(body, config)) }),
  }
}
