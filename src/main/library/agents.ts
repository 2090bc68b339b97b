export { InputError } from '../../shared/input-error.ts'
export type { TranscriptEvent } from '../../shared/transcript.ts'
export { callAgent } from '../agents/call/call-agent.ts'
export type {
  AgentCall,
  Billing,
  CallOptions,
  CallResult,
  Denial,
  Level,
  Payer,
  ProviderStatus,
  QuotaWindow,
  Tokens,
  Verdict,
} from '../agents/call/call.ts'
export { claude as claudeProvider } from '../agents/claude/provider.ts'
export type { WaitClock } from './helpers/clock.ts'
export { codex as codexProvider } from '../agents/codex/provider.ts'
export {
  invokeWithArtifacts,
  type ArtifactRequest,
  type ArtifactResult,
} from './helpers/invoke-with-artifacts.ts'
export { loadLessons, type LessonOptions, type Lessons } from '../prompts/lessons.ts'
export {
  Claude,
  Codex,
  Llm,
  type LlmMode,
  type LlmOptions,
  type LlmPermissions,
  type LlmRequest,
  type LlmResult,
} from './helpers/llm.ts'
export { parseStructured, type Structured } from './helpers/parse-structured.ts'
export { nothingSeen, type Provider } from '../agents/provider.ts'
export { createProviderRegistry, providers, type ProviderRegistry } from '../agents/registry.ts'
export { renderTemplate } from '../prompts/render-template.ts'
export { runCommand, type CommandOptions, type CommandResult } from './helpers/run-command.ts'
export { checkProvider } from '../agents/call/status.ts'
export { readTranscript } from '../agents/transcript/transcript.ts'
export {
  waitForLimitReset,
  type Limit,
  type LimitWaitOptions,
} from './helpers/wait-for-limit-reset.ts'
export { withRetries, type RetryOptions } from './helpers/with-retries.ts'
export { changedFiles } from '../git/changed-files.ts'
export { filePatch } from '../git/file-patch.ts'
export { inspectRepository } from '../git/inspect.ts'
export { openRepository } from '../git/open-repository.ts'
export { resolveCommit } from '../git/revisions.ts'
export { git } from '../git/run-git.ts'
export { snapshotWorktree } from '../git/snapshot.ts'
export { isRunning, stop } from '../process/supervisor.ts'
