import { extname, join } from 'node:path'
import { type Environment, without } from '../environment.ts'
import type { Job } from '../job.ts'
import type { SandboxPolicy } from './policy.ts'

const CONFINE = join(import.meta.dirname, `confine${extname(import.meta.filename)}`)

export interface Confined extends Pick<Job, 'command' | 'args' | 'cwd'> {
  policy: SandboxPolicy
}

/**
 * A launch of the same program inside the sandbox. The runtime puts placeholders into the folder
 * that it starts in, if that is writable, where a linter would trip on them. So it starts in `aside`.
 */
export function confined(
  request: Confined,
  env: Environment,
  aside: string,
): Pick<Job, 'command' | 'args' | 'cwd' | 'env'> {
  return {
    command: process.execPath,
    args: [CONFINE, JSON.stringify(request)],
    cwd: aside,
    env: {
      // These options are the command's, and could load its code outside the sandbox.
      ...without(env, ['NODE_OPTIONS']),
      DOWNBEAT_NODE_OPTIONS: env.NODE_OPTIONS,
      ELECTRON_RUN_AS_NODE: '1',
      // The runtime makes this the command's TMPDIR.
      CLAUDE_CODE_TMPDIR: request.policy.temp,
    },
  }
}
