import { onTestFinished } from 'vitest'
import { startGitHub } from './server.ts'

/** A scripted GitHub for the length of one test. */
export async function githubForTest() {
  const github = await startGitHub()
  onTestFinished(() => github.close())
  return github
}
