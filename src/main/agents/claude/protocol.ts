import { z } from 'zod'

// The lines of `claude -p --output-format stream-json`. A field that changes its shape in a later
// version falls back to a default, so that it cannot take the rest of its line with it.

const text = z.string().catch('')
const count = z.number().catch(0)
const optionalText = z.string().optional().catch(undefined)
const seconds = z.number().optional().catch(undefined)
const input = z.record(z.string(), z.unknown()).catch({})

const usage = z.object({
  input_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
  output_tokens: count,
})

const block = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text }),
    z.object({ type: z.literal('thinking'), thinking: text }),
    z.object({ type: z.literal('tool_use'), id: text, name: text, input }),
    z.object({
      type: z.literal('tool_result'),
      tool_use_id: text,
      is_error: z.boolean().catch(false),
      content: z
        .union([z.string(), z.array(z.object({ type: text, text: optionalText }))])
        .catch(''),
    }),
  ])
  .nullable()
  .catch(null)

const rateLimit = z.object({
  status: text,
  resetsAt: seconds,
  rateLimitType: optionalText,
  utilization: z.number().optional().catch(undefined),
  isUsingOverage: z.boolean().catch(false),
  /** Credits pay although the subscription is not used up, as for a model that it does not cover. */
  overageInUse: z.boolean().catch(false),
  errorCode: optionalText,
  unifiedWindows: z
    .record(z.string(), z.object({ utilization: count, resetsAt: seconds }))
    .catch({}),
})

const result = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  subtype: text,
  result: text,
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  usage: usage.optional().catch(undefined),
  permission_denials: z.array(z.object({ tool_name: text, tool_input: input })).catch([]),
  api_error: text,
  api_error_status: count,
  terminal_reason: text,
  startup_failure_reason: text,
})

const line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: text,
    session_id: optionalText,
    apiKeySource: optionalText,
    model: optionalText,
    attempt: count,
    max_retries: count,
    error: text,
  }),
  z.object({
    type: z.literal(['assistant', 'user']),
    message: z.object({
      id: text,
      content: z.array(block).catch([]),
      usage: usage.optional().catch(undefined),
    }),
    /** Set when the CLI wrote this message itself, to report an error. */
    error: optionalText,
    timestamp: optionalText,
  }),
  z.object({ type: z.literal('rate_limit_event'), rate_limit_info: rateLimit }),
  result,
])

export type ClaudeLine = z.infer<typeof line>
export type Block = NonNullable<z.infer<typeof block>>
export type RateLimit = z.infer<typeof rateLimit>
export type Result = z.infer<typeof result>
export type Usage = z.infer<typeof usage>

export function parseClaudeLine(value: unknown): ClaudeLine | undefined {
  // Most lines are partial messages, and a failed parse costs far more than this look.
  const partial = typeof value === 'object' && value !== null && 'event' in value
  return partial ? undefined : line.safeParse(value).data
}

export const retryMessage = (retry: ClaudeLine & { type: 'system' }): string =>
  `A request failed (${retry.error}). Retry ${retry.attempt} of ${retry.max_retries}.`
