import { z } from 'zod'

// The lines of `codex exec --json`.

const text = z.string().catch('')
const count = z.number().catch(0)
const common = { id: text, status: text }

export const usageSchema = z
  .object({ input_tokens: count, cached_input_tokens: count, output_tokens: count })
  .transform((usage) => ({
    input: usage.input_tokens - usage.cached_input_tokens,
    cached: usage.cached_input_tokens,
    output: usage.output_tokens,
  }))

const item = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['agent_message', 'reasoning']), text }),
  z.object({ type: z.literal('error'), message: text }),
  z.object({
    type: z.literal('command_execution'),
    ...common,
    command: text,
    aggregated_output: text,
  }),
  z.object({
    type: z.literal('file_change'),
    ...common,
    changes: z.array(z.object({ path: text, kind: text })).catch([]),
  }),
  z.object({
    type: z.literal('mcp_tool_call'),
    ...common,
    server: text,
    tool: text,
    arguments: z.unknown().optional(),
    result: z
      .object({ content: z.array(z.object({ text })) })
      .nullable()
      .catch(null),
    error: z.object({ message: text }).nullable().catch(null),
  }),
  z.object({ type: z.literal('web_search'), ...common, query: text }),
])

const line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal(['item.started', 'item.completed']), item }),
  z.object({ type: z.literal('turn.completed'), usage: usageSchema.nullable().catch(null) }),
  z.object({
    type: z.literal('turn.failed'),
    error: z.object({ message: text }).catch({ message: '' }),
  }),
  z.object({ type: z.literal('error'), message: text }),
])

export type Item = z.infer<typeof item>

export const parseCodexLine = (value: unknown): z.infer<typeof line> | undefined =>
  line.safeParse(value).data

/** The command as the model wrote it, without the `bash -lc '…'` that Codex runs it in. */
export function bareCommand(command: string): string {
  const word = /^\S*sh -l?c (.*)$/s.exec(command)?.[1]
  if (word === undefined) return command
  return word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? double?.replace(/\\(["\\$`])/g, '$1') ?? '',
  )
}
