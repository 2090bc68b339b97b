import { globSync } from 'node:fs'
import { join } from 'node:path'
import { isAlive } from '../../../src/main/process/identity.ts'
import { readChild, readClaim, readExit } from '../../../src/main/process/job-files.ts'
import { until } from './until.ts'

export const unfinishedJobs = (home: string) =>
  globSync('runs/*/*/', { cwd: home })
    .map((dir) => join(home, dir))
    .filter((dir) => !readExit(dir))

/** Every agent and check that is at work ends with no word, as does its keeper. */
export async function cutPower(home: string) {
  for (const dir of unfinishedJobs(home)) {
    for (const one of [readClaim(dir)?.keeper, readChild(dir)]) {
      if (!one || !isAlive(one)) continue
      process.kill(one.pid, 'SIGKILL')
      await until(() => !isAlive(one))
    }
  }
}
