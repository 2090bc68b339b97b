// A program: runs one command inside `@anthropic-ai/sandbox-runtime`, whose proxy lives in this
// process. The runtime's own program would not say which host it had blocked.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { SandboxManager } from '@anthropic-ai/sandbox-runtime'
import { messageOf } from '../../../shared/message-of.ts'
import { without } from '../environment.ts'
import { shellWord } from '../shell-word.ts'
import { hostWasBlocked } from './blocked.ts'
import type { Confined } from './launch.ts'
import { runtimeConfig } from './runtime-config.ts'

async function confine({ command, args, cwd, policy }: Confined): Promise<number> {
  const blocked = new Set<string>()
  await SandboxManager.initialize(runtimeConfig(policy), async ({ host }) => {
    blocked.add(host)
    return false
  })
  const line = await SandboxManager.wrapWithSandbox([command, ...args].map(shellWord).join(' '))
  const env = {
    ...without(process.env, ['ELECTRON_RUN_AS_NODE', 'DOWNBEAT_NODE_OPTIONS']),
    NODE_OPTIONS: process.env.DOWNBEAT_NODE_OPTIONS,
    ...policy.env,
  }
  const child = spawn(line, { shell: true, stdio: 'inherit', cwd, env })
  await once(child, 'exit')
  for (const host of blocked) console.log(`\n${hostWasBlocked(host)}`)
  return child.exitCode ?? 1
}

try {
  // Only `confined` writes this argument.
  process.exitCode = await confine(JSON.parse(process.argv[2] ?? '') as Confined)
} catch (error) {
  console.error(`The sandbox did not start: ${messageOf(error)}`)
  process.exitCode = 1
} finally {
  await SandboxManager.reset()
}
