import { join } from 'node:path'
import type { Tools } from './tools.ts'

export const runFolder = ({ home }: Tools<'home'>, runId: string): string =>
  join(home, 'runs', runId)

/** Where a call or a check keeps its input and output. */
export const jobFolder = (tools: Tools<'home'>, job: { id: string; runId: string }): string =>
  join(runFolder(tools, job.runId), job.id)

/** Refs under this hold the run's head and every task's work, landed or not, until the run is deleted. */
export const runRefs = (runId: string): string => `refs/downbeat/${runId}`
