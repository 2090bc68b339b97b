import { realpathSync } from 'node:fs'
import { join, sep } from 'node:path'
import { instructionsOf } from '../../prompts/instructions.ts'
import type { Role } from '../provider.ts'

/** Leaving out the repository's settings, for the sake of its hooks, leaves out its CLAUDE.md too. */
export const ownInstructions = ({ level }: Role): string[] =>
  level === 'read-only' ? [] : ['CLAUDE.md', '.claude/CLAUDE.md']

/**
 * Claude reads AGENTS.md only in some versions, and only if it finds no CLAUDE.md. So the prompt
 * carries that file, and these globs keep Claude from sending it again.
 */
export function instructionsInPrompt(role: Role): string[] {
  const { native, added } = instructionsOf(role.cwd, ownInstructions(role))
  if (native.length > 0 || !added.some(({ name }) => name === 'AGENTS.md')) return []
  return [join(realpathSync(role.cwd), 'AGENTS.md').replaceAll(sep, '/')]
}
