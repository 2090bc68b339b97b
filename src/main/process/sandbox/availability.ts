import { execFile } from 'node:child_process'
import { tmpdir } from 'node:os'
import { promisify } from 'node:util'
import { messageOf } from '../../../shared/message-of.ts'
import { listInProse } from '../../../shared/wording.ts'
import { type Environment, variable } from '../environment.ts'
import { findProgram } from '../find-program.ts'
import { confined } from './launch.ts'

const PACKAGES = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep' }
const PROBE_MS = 60_000

/** The PATHs with which the sandbox has started. A failure is not kept, since the user may mend it. */
const proven = new Set<string | undefined>()

/** Why no command can be confined on this machine, and what would mend that. Null if one can. */
export async function sandboxProblem(
  env: Environment,
  platform: NodeJS.Platform = process.platform,
): Promise<string | null> {
  if (platform !== 'linux' && platform !== 'darwin')
    return 'The sandbox needs Linux or macOS. On Windows, run Downbeat in WSL 2.'
  const missing = Object.entries(platform === 'linux' ? PACKAGES : {}).flatMap(([program, name]) =>
    findProgram(program, env) ? [] : name,
  )
  if (missing.length > 0)
    return `The sandbox needs ${listInProse(missing)}. On Debian or Ubuntu: \`sudo apt install ${missing.join(' ')}\`.`
  const path = variable(env, 'PATH')
  const problem = proven.has(path) ? null : await probe(env)
  if (problem === null) proven.add(path)
  return problem
}

async function probe(env: Environment): Promise<string | null> {
  const policy = { write: [], readOnly: [], hidden: [], hosts: [], temp: tmpdir(), env: {} }
  const request = { command: '/bin/sh', args: ['-c', ':'], cwd: '/', policy }
  const { command, args, ...options } = confined(request, env, import.meta.dirname)
  try {
    await promisify(execFile)(command, args, { ...options, timeout: PROBE_MS })
    return null
  } catch (error) {
    const said = messageOf(error).trim().split('\n').at(-1)
    return `The sandbox does not start here (${said}). It cannot run inside another, and on Linux it needs unprivileged user namespaces, which a container or AppArmor may withhold.`
  }
}
