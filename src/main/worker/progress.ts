import { outputOf } from '../checks/execute.ts'
import type { Progress } from '../remote/job.ts'
import type { CheckRow } from '../store/rows/work.ts'
import type { Tools } from '../store/tools.ts'

/** A job's commands, each with as much of the end of its output as lets all fit in `maxBytes` of JSON. */
export function withOutput(
  tools: Tools<'store' | 'home'>,
  rows: CheckRow[],
  maxBytes: number,
): Progress['checks'] {
  // A control character takes six bytes there, so the size is known only afterwards.
  for (let each = maxBytes; ; each = Math.floor(each / 2)) {
    const checks = rows.map(({ runId: _run, tasks: _tasks, ...check }) => ({
      ...check,
      output: outputOf(tools, check.id, each),
    }))
    if (each <= 1 || Buffer.byteLength(JSON.stringify(checks)) <= maxBytes) return checks
  }
}
