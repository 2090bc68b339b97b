import { z } from 'zod'
import { InputError } from '../../../shared/input-error.ts'
import { callProvider } from '../../agents/call/call-agent.ts'
import type { AgentCall, CallOptions, CallResult, Level } from '../../agents/call/call.ts'
import { claude } from '../../agents/claude/provider.ts'
import { codex } from '../../agents/codex/provider.ts'
import { ownJob } from './own-job.ts'
import type { CallSettings, Provider } from '../../agents/provider.ts'

const names = z.array(z.string().min(1)).readonly().optional()
const modeSchema = z.enum(['read-only', 'workspace-write', 'full'])
const permissionsSchema = z.strictObject({
  mode: modeSchema.optional(),
  /** Command prefixes that the agent may run. Codex runs any command, inside its sandbox. */
  allowCommands: names,
  /** Folders that it may write, beside `cwd`. */
  writableRoots: names,
  /** Claude only. */
  disallowedTools: names,
})

export type LlmMode = z.infer<typeof modeSchema>
export type LlmPermissions = z.infer<typeof permissionsSchema>

const LEVELS: Record<LlmMode, Level> = {
  'read-only': 'read-only',
  'workspace-write': 'edit',
  full: 'full',
}

type Shared = Partial<Pick<AgentCall, 'cwd' | 'timeoutMs' | 'stallMs'>>

export interface LlmOptions
  extends
    Shared,
    Partial<Pick<AgentCall, 'model' | 'effort' | 'env' | 'billing' | 'mcpServers'>>,
    Pick<CallOptions, 'spawn'> {
  /** Read-only by default. */
  permissions?: LlmPermissions
}

export interface LlmRequest extends Shared, Pick<CallOptions, 'onEvent' | 'onQuota'> {
  prompt: string
  /** In place of the instance's mode. */
  mode?: LlmMode
  /** The session to continue. */
  resume?: string
  /** Has the CLI constrain its answer. Validate `resultText` with `parseStructured`. */
  schema?: z.ZodType
  /** Keeps the call's files. Invoking again with it collects that call and starts no other. */
  dir?: string
  /** Stops the agent, and rejects. */
  signal?: AbortSignal
}

export interface LlmResult extends Omit<CallResult, 'text'> {
  ok: boolean
  /** The agent's last message, or the JSON of its structured answer. */
  resultText: string
}

/** A CLI, a model and permissions, put together once and handed to nodes. */
export class Llm {
  readonly provider: Provider
  /** For a node's `llmLabel`, as in `claude:opus (high)`. */
  readonly label: string
  readonly #options: LlmOptions

  constructor(provider: Provider, options: LlmOptions = {}) {
    const { model, effort } = options
    this.provider = provider
    this.label = `${provider.id}${model ? `:${model}` : ''}${effort ? ` (${effort})` : ''}`
    this.#options = options
    this.#settings(undefined)
  }

  /** Makes one call. A limit or a failure is a result with `ok: false`, whose verdict says why. */
  async invoke(request: LlmRequest): Promise<LlmResult> {
    const { prompt, resume, signal, onEvent, onQuota } = request
    const { env = process.env, billing, mcpServers, spawn, ...defaults } = this.#options
    const call = {
      ...this.#settings(request.mode),
      provider: this.provider.id,
      cwd: request.cwd ?? defaults.cwd ?? process.cwd(),
      timeoutMs: request.timeoutMs ?? defaults.timeoutMs,
      stallMs: request.stallMs ?? defaults.stallMs,
      schema: request.schema && z.toJSONSchema(request.schema, { io: 'input', target: 'draft-7' }),
      prompt,
      resume,
      env,
      billing,
      mcpServers,
    }
    const { text, ...result } = await ownJob(request, (dir) =>
      callProvider(this.provider, { ...call, dir }, { signal, onEvent, onQuota, spawn }),
    )
    const resultText = result.structured === undefined ? text : JSON.stringify(result.structured)
    return { ok: result.verdict.kind === 'done', resultText, ...result }
  }

  #settings(mode: LlmMode | undefined): CallSettings {
    const { model, effort, permissions = {} } = this.#options
    const parsed = permissionsSchema.safeParse({ ...permissions, mode: mode ?? permissions.mode })
    if (!parsed.success)
      throw new InputError(`The permissions are not valid.\n${z.prettifyError(parsed.error)}`)
    const {
      allowCommands: allow = [],
      writableRoots = [],
      disallowedTools: denyTools,
    } = parsed.data
    const level = LEVELS[parsed.data.mode ?? 'read-only']
    // One call may ask for less than its instance has. An instance may not contradict itself.
    if (level === 'read-only' && mode === undefined && allow.length + writableRoots.length > 0) {
      throw new InputError(
        'allowCommands and writableRoots need the mode "workspace-write" or "full".',
      )
    }
    const settings = {
      model,
      effort,
      level,
      denyTools,
      ...(level !== 'read-only' && { allow, writableRoots }),
    }
    this.provider.validate(settings)
    return settings
  }
}

export class Claude extends Llm {
  constructor(options?: LlmOptions) {
    super(claude, options)
  }
}

export class Codex extends Llm {
  constructor(options?: LlmOptions) {
    super(codex, options)
  }
}
