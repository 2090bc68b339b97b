import { RequestError } from '../request-error.js'

/** What each kind of operation carries beside its `op`. */
export const OPERATIONS = {
  create: { id: false, widget: 'whole' },
  update: { id: true, widget: 'partial' },
  delete: { id: true, widget: 'none' },
}

/** Refuses a batch. Each problem is `{ index, text }`, and people count operations from 1. */
export function batchError(status, problems) {
  const lines = problems.map(({ index, text }) => `operation ${index + 1}: ${text}`)
  return new RequestError(status, 'The batch was refused, and nothing has changed.', lines)
}
