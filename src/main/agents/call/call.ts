import type { TranscriptEvent } from '../../../shared/transcript.ts'
import type { Environment } from '../../process/environment.ts'
import type { Job } from '../../process/job.ts'
import type { SandboxPolicy } from '../../process/sandbox/policy.ts'

export type Level = 'read-only' | 'sandbox' | 'edit' | 'full'

export interface Billing {
  /** Lets an API key or another backend pay in place of the subscription. */
  allowApiKey?: boolean
  allowOverage?: boolean
}

export interface AgentCall {
  /** Holds the prompt, the output and the outcome. Calling again with it never starts a second agent. */
  dir: string
  provider: string
  model?: string
  effort?: string
  cwd: string
  /** The checkout of which `cwd` is a worktree. What its settings deny Claude is denied here too. */
  checkout?: string
  prompt: string
  level: Level
  /** What the `sandbox` level confines the agent to. */
  sandbox?: SandboxPolicy
  /** Command prefixes that an `edit` agent may run, beside read-only git. */
  allow?: readonly string[]
  /** Folders beside `cwd` that an `edit` agent may write. */
  writableRoots?: readonly string[]
  /** Tools to withhold, by the CLI's own names. Refused by a CLI that cannot do it. */
  denyTools?: readonly string[]
  /** The session to continue. */
  resume?: string
  /** A JSON Schema with an object at its root. */
  schema?: Record<string, unknown>
  /** Names of the user's MCP servers that the agent may use. None by default. */
  mcpServers?: readonly string[]
  billing?: Billing
  /** The whole base environment. `process.env` is never read. */
  env: Environment
  /** The hard limit, in awake time. Two hours by default. */
  timeoutMs?: number
  /** The longest silence, in awake time. Ten minutes by default, and longer while a tool runs. */
  stallMs?: number
}

/** Both CLIs wait five minutes on a silent stream before they retry by themselves. */
export const STALL_MS = 10 * 60_000
/** How many times longer the silence may be while a tool runs. */
export const TOOL_STALLS = 3

export interface CallOptions {
  /** Detaches the caller, whose promise rejects with the signal's reason. The agent works on. */
  signal?: AbortSignal
  /** Gets every event of the call from its first, also after reattaching. */
  onEvent?: (event: TranscriptEvent) => void
  /** Gets each reading of the quota that the CLI reports while it works. */
  onQuota?: (quota: QuotaWindow[]) => void
  /** Stands in for the supervisor, as `makeFakeSpawn` does. No CLI is then looked for or run. */
  spawn?: (job: Job) => Promise<void>
}

export type Verdict =
  | { kind: 'done' }
  | {
      kind: 'limited'
      /** Epoch milliseconds, or null when the CLI does not say. It may have just passed. */
      until: number | null
      /** As in `QuotaWindow.name`, or null when the CLI does not say. */
      window: string | null
      /** The model family that is limited, such as `opus`, or null for the whole provider. */
      model: string | null
      message: string
    }
  /** Overload, a lost network or a stumble at start-up: back off and call again. */
  | { kind: 'passing-fault'; message: string }
  /** Also for a CLI that is not installed: either way a person must run `command`. */
  | { kind: 'needs-sign-in'; command: string; message: string }
  | {
      kind: 'billing-stop'
      cause: 'api-key' | 'overage'
      /** Set if it is this model that costs credits, while others may not. */
      model?: string
      message: string
    }
  | { kind: 'context-full'; message: string }
  /** The session to resume is gone: start a fresh one. */
  | { kind: 'session-unknown'; message: string }
  /** The process died with no outcome, as in a reboot. Resume `sessionId` if there is one. */
  | { kind: 'lost'; message: string }
  /** Silent for too long, or past its hard limit. */
  | { kind: 'stalled'; message: string }
  | { kind: 'failed'; message: string }
  | { kind: 'cancelled'; message: string }

/** `input` leaves out what was read from the cache, so the three add up. */
export interface Tokens {
  input: number
  cached: number
  output: number
}

export interface Denial {
  tool: string
  /** The shell command, or for another tool the path that it wanted. */
  command: string
}

export interface QuotaWindow {
  /** `5-hour`, `weekly`, or another length in the same style. */
  name: string
  /** From 0 to 1. */
  used: number
  /** Epoch milliseconds. */
  resetsAt: number | null
}

export type Payer = 'subscription' | 'api-key' | 'overage' | 'other-backend'

export interface CallResult {
  verdict: Verdict
  sessionId: string | null
  /** The agent's last message. */
  text: string
  /** The answer to `schema`, parsed but not validated. Undefined if the agent gave none. */
  structured: unknown
  /** Of this call alone, also in a resumed session. */
  tokens: Tokens
  denials: Denial[]
  quota: QuotaWindow[]
  /** Null if the call ended before that was known. */
  payer: Payer | null
  startedAt: number
  endedAt: number
}

export interface ProviderStatus {
  provider: string
  /** The name to show, such as `Claude Code`. */
  name: string
  /** Found means that it really ran. */
  found: boolean
  path: string | null
  version: string | null
  /** A login is present. Only a call can show that it is still valid. */
  signedIn: boolean
  payer: Payer | null
  /** What stands in the way of a call, and the command that mends it. Null when it is ready. */
  problem: { message: string; command: string } | null
}

/** What an agent of one role is given in a repository, beside its prompt. */
export interface RoleContext {
  /** Instruction files: relative for the repository's, absolute for the user's. */
  instructions: string[]
  /** Hooks that will run, each as its event and the file that declares it. */
  hooks: { event: string; source: string }[]
  mcpServers: { name: string; allowed: boolean }[]
}
