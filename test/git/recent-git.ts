import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { execa } from 'execa'
import { onTestFinished, type TestContext, vi } from 'vitest'
import { cacheFolder } from '../../bin/runtime/cache-folder.mjs'
import { gitIn, temporaryFolder } from '../support/repository.ts'

const MINOR = 56

/** Puts conda-forge's git on the test's PATH if this machine's is older. With no micromamba it skips, loudly. */
export async function useRecentGit({ skip, task }: TestContext) {
  if (isRecent()) return
  const prefix = join(cacheFolder, `git-2.${MINOR}`)
  const create = ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge']
  const failure = existsSync(join(prefix, 'bin/git'))
    ? undefined
    : (await execa('micromamba', [...create, `git=2.${MINOR}`], { reject: false })).shortMessage
  vi.stubEnv('PATH', `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`)
  onTestFinished(() => void vi.unstubAllEnvs())
  if (isRecent()) return
  console.warn(`SKIPPED: "${task.name}" needs git 2.${MINOR}. ${failure ?? ''}`)
  skip()
}

const isRecent = () => Number(/ 2\.(\d+)/.exec(gitIn(temporaryFolder(), 'version'))?.[1]) >= MINOR
