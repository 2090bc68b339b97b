import type { TranscriptEvent } from '../../shared/transcript.ts'
import type { Environment } from '../process/environment.ts'
import type { LineRule } from '../process/line-rules.ts'
import type {
  AgentCall,
  Billing,
  CallResult,
  Payer,
  QuotaWindow,
  RoleContext,
  Verdict,
} from './call/call.ts'
import type { Cli } from './call/cli.ts'

/** All that Downbeat knows about one agent CLI. */
export interface Provider {
  /** Also the name of its program. */
  id: string
  name: string
  installCommand: string
  signInCommand: string
  /** An older CLI would not know the flags of a call. */
  minimumVersion?: string
  /** Whether it hears of an inbox in the call's folder while it works. */
  readsInbox?: boolean
  /** Throws an InputError for a setting that the CLI cannot honour. */
  validate(call: CallSettings): void
  /** Why an agent in this role could not do its work on this machine, if it could not. */
  obstacle?(role: Role, platform: NodeJS.Platform): string | null
  /** Takes out what would change who pays, unless that is allowed. */
  environment(env: Environment, billing: Billing): Environment
  /** `cli` is null when the supervisor is faked. A verdict refuses the call before it starts. */
  prepare(call: AgentCall, cli: Cli | null): Promise<Invocation | Verdict>
  rules(billing: Billing): LineRule[]
  /** The events of one line of output, whatever came before it. */
  events(line: unknown, cwd: string): EventBody[]
  createReader(): OutputReader
  login(cli: Cli, billing: Billing): Promise<Login>
  /** Only for a CLI that tells its quota with no model call. */
  readQuota?(cli: Cli): Promise<QuotaWindow[] | null>
  /** The repository's instruction files that the CLI reads by itself. */
  ownInstructions(role: Role): string[]
  /** Leaves the repository's instructions out. */
  context(role: Role): RoleContext
  resumeArgs(sessionId: string): string[]
}

export type CallSettings = Pick<
  AgentCall,
  'model' | 'effort' | 'level' | 'allow' | 'writableRoots' | 'denyTools'
>
export type Role = Pick<AgentCall, 'cwd' | 'level' | 'env' | 'mcpServers'>

export interface Invocation {
  args: string[]
  /** To add to the environment. */
  env?: Record<string, string>
  /** Who pays, unless the output says otherwise. */
  payer: Payer | null
  /** What the session had used before, for a CLI that counts from its start. */
  tokensBefore?: CallResult['tokens']
}

export interface Login {
  signedIn: boolean
  payer: Payer | null
  /** Why the billing guard would refuse a call, if it would. */
  refusal: string | null
}

type Body<Event> = Event extends unknown ? Omit<Event, 'key'> : never
export type EventBody = Body<TranscriptEvent>

/** What the output has shown so far. */
export interface Seen extends Omit<CallResult, 'verdict' | 'startedAt' | 'endedAt'> {
  /** The CLI's complaint, while it is retrying a request and has made no progress since. */
  retrying: string | null
  /** The model at work, if the CLI names it. It may come from the user's own settings. */
  model?: string
}

export interface Aftermath {
  call: AgentCall
  invocation: Pick<Invocation, 'tokensBefore'>
  stderr: string
  endedAt: number
  /** Null unless the CLI is there to be asked about the present. */
  cli: Cli | null
}

export interface OutputReader {
  seen: Seen
  read(line: unknown): void
  /** Completes `seen`, and gives the CLI's own verdict, or null if it never gave one. */
  finish(aftermath: Aftermath): Promise<Verdict | null>
}

export const nothingSeen = (): Seen => ({
  sessionId: null,
  text: '',
  structured: undefined,
  tokens: { input: 0, cached: 0, output: 0 },
  denials: [],
  quota: [],
  payer: null,
  retrying: null,
})
