import { resolve } from 'node:path'
import { callFile } from '../call/call-files.ts'
import type { AgentCall, Level } from '../call/call.ts'
import { mcpServersOf } from './config.ts'
import { sandboxSettings } from './sandbox.ts'

const SANDBOXES: Record<Exclude<Level, 'sandbox'>, string> = {
  'read-only': 'read-only',
  edit: 'workspace-write',
  full: 'danger-full-access',
}

/** Codex forgets its sandbox, model and effort on resume, and takes `-s` and `-C` only before it. */
export function codexArguments(call: AgentCall): string[] {
  const { level, model, effort, resume, writableRoots = [] } = call
  const settings = [
    'approval_policy="never"',
    ...(effort ? [`model_reasoning_effort="${effort}"`] : []),
    // Without it, tests cannot even listen on the loopback address.
    ...(level === 'edit' ? ['sandbox_workspace_write.network_access=true'] : []),
    ...(call.sandbox ? sandboxSettings(call.sandbox) : []),
    ...mcpSettings(call),
  ]
  return [
    ...'exec --json --skip-git-repo-check'.split(' '),
    ...settings.flatMap((setting) => ['-c', setting]),
    '-C',
    call.cwd,
    // A command that one of the user's rules allows would run outside the sandbox.
    ...(level === 'sandbox' ? ['--ignore-rules'] : ['-s', SANDBOXES[level]]),
    ...writableRoots.flatMap((root) => ['--add-dir', resolve(call.cwd, root)]),
    ...(model ? ['-m', model] : []),
    ...(call.schema ? ['--output-schema', callFile(call.dir, 'schema')] : []),
    ...(resume ? ['resume', resume] : []),
    '-',
  ]
}

function mcpSettings(call: AgentCall): string[] {
  const entries = mcpServersOf(call).flatMap(({ name, remote, own }) => {
    const key = JSON.stringify(name)
    // An entry needs a transport, and Codex may not have loaded the file that gives this one's.
    const transport = remote ? 'url="http://localhost"' : 'command="disabled"'
    if (!call.mcpServers?.includes(name)) return [`${key}={enabled=false,${transport}}`]
    // Nobody is there to approve a tool.
    return own ? [`${key}={default_tools_approval_mode="approve"}`] : []
  })
  return entries.length > 0 ? [`mcp_servers={${entries.join(',')}}`] : []
}
