import { userInfo } from 'node:os'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { loginEnvironment } from '../../src/main/desktop/login-environment.ts'
import { temporaryFolder, writeFiles } from '../support/repository.ts'

const hasProfile = /\/(ba|z|da)?sh$/.test(userInfo().shell ?? '')

function homeWithProfile() {
  const home = temporaryFolder()
  const profile = 'export PATH="$HOME/tools:$PATH" ANTHROPIC_API_KEY=from-the-profile\n'
  writeFiles(home, { '.profile': profile, '.zprofile': profile })
  vi.stubEnv('HOME', home)
  vi.stubEnv('ZDOTDIR', home)
  return home
}

afterEach(() => vi.unstubAllEnvs())

describe.runIf(hasProfile)('the environment of an app', () => {
  it("takes the login shell's PATH, and nothing else, when started from a launcher", async () => {
    const home = homeWithProfile()
    const env = await loginEnvironment({ PATH: '/usr/bin:/launcher/bin' })

    expect(Object.keys(env)).toEqual(['PATH'])
    expect(env.PATH.split(':')).toEqual(expect.arrayContaining([`${home}/tools`, '/launcher/bin']))
  })

  it('is left alone when started from a terminal', async () => {
    homeWithProfile()
    const env = { PATH: '/project/.venv/bin:/usr/bin', TERM: 'xterm' }
    expect(await loginEnvironment(env)).toEqual(env)
  })
})
