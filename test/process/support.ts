import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { Job } from '../../src/main/process/job.ts'
import { temporaryFolder } from '../support/repository.ts'

export const FOR_EVER = 'setInterval(() => {}, 1000);'

/** A job that runs some JavaScript in a folder of its own. */
export function nodeJob(script: string, more: Partial<Job> = {}): Job {
  const cwd = temporaryFolder()
  return {
    dir: join(cwd, 'job'),
    command: process.execPath,
    args: ['-e', `const say = (line) => console.log(JSON.stringify(line)); ${script}`],
    cwd,
    env: { PATH: process.env.PATH, ELECTRON_RUN_AS_NODE: '1' },
    timeoutMs: 100_000,
    ...more,
  }
}

export async function written(folder: string, name: string): Promise<string> {
  const path = join(folder, name)
  await expect.poll(() => existsSync(path) && readFileSync(path, 'utf8')).toBeTruthy()
  return readFileSync(path, 'utf8')
}
