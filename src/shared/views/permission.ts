import { z } from 'zod'
import { code } from '../markdown.ts'

/** What an agent asks leave to do. */
export const permissionRequestSchema = z.object({
  id: z.string(),
  action: z.enum(['run', 'write', 'read', 'use']),
  /** The whole command, a path, or another tool with its input. */
  target: z.string(),
  /** The commands that allowing it for the run allows too. */
  prefixes: z.array(z.string()),
  /** Until then the agent waits in mid-turn. Null once the task is parked. */
  until: z.number().nullable(),
})
export type PermissionRequest = z.infer<typeof permissionRequestSchema>

type Wish = Pick<PermissionRequest, 'action' | 'target'>

const UNNAMED = { run: 'a command', write: 'a file', read: 'a file', use: 'a tool' }

export const fitsASentence = ({ target }: Wish): boolean => /^[^`\r\n]{1,100}$/.test(target)

/** "run `make`". What does not fit is not cut short, since its end may be what matters. */
export const wishInBrief = (wish: Wish): string =>
  `${wish.action} ${fitsASentence(wish) ? code(wish.target) : UNNAMED[wish.action]}`
