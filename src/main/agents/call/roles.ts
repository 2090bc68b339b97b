import { instructionsOf } from '../../prompts/instructions.ts'
import type { Role } from '../provider.ts'
import { providers } from '../registry.ts'
import type { RoleContext } from './call.ts'

/** Which instructions, hooks and MCP servers each role gets. `cwd` is the repository's root. */
export function describeRoles(
  id: string,
  options: Omit<Role, 'level'>,
): { planner: RoleContext; task: RoleContext } {
  const provider = providers.get(id)
  const describe = (role: Role): RoleContext => {
    const { native, added } = instructionsOf(role.cwd, provider.ownInstructions(role))
    const context = provider.context(role)
    const names = [...native, ...added].map(({ name }) => name)
    return { ...context, instructions: [...context.instructions, ...names] }
  }
  return {
    planner: describe({ ...options, level: 'read-only', mcpServers: [] }),
    task: describe({ ...options, level: 'edit' }),
  }
}
