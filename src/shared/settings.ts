import { z } from 'zod'

export const providerSchema = z.enum(['claude', 'codex'])
export type ProviderId = z.infer<typeof providerSchema>

export { PROVIDER_NAMES } from './provider-names.ts'

/** `provider` or `provider:model`. A model that began with a dash would be read as a flag. */
export const AGENT_PATTERN = new RegExp(`^(${providerSchema.options.join('|')})(:[^\\s-]\\S*)?$`)
export const PROVIDER_CHOICE = providerSchema.options.join(' or ')

export const agentSchema = z
  .string()
  .regex(AGENT_PATTERN, `expected ${PROVIDER_CHOICE}, optionally followed by :MODEL`)

export const TEMPORAL_ADDRESS = 'HOST:PORT, such as localhost:7233'

/** It leaves no room for a key, which belongs in Temporal's own variables or profile. */
export const temporalSchema = z
  .string()
  .regex(/^(\w[\w.-]*|\[[\da-fA-F:]+\])(:\d{1,5})?$/, `expected ${TEMPORAL_ADDRESS}`)

const effortSchema = z.enum(['low', 'medium', 'high']).nullable()
const minutes = z.number().positive().max(1440)

/** What one run is started with. The global settings hold the defaults. */
export const runSettingsSchema = z.object({
  agent: agentSchema,
  effort: effortSchema,
  /** Null plans with `agent`. */
  planner: agentSchema.nullable(),
  plannerEffort: effortSchema,
  /** `review` includes `tests`. */
  verify: z.enum(['off', 'tests', 'review']),
  /** Null reviews on another CLI than the author's, where one can be had. */
  reviewer: agentSchema.nullable(),
  /** `auto` becomes `sandbox` once set-up and checks are proven inside it, and otherwise `edit`. */
  permissions: z.enum(['auto', 'sandbox', 'edit', 'full']),
  /** The user's MCP servers that task agents may use, by name. */
  mcpServers: z.array(z.string()),
  agents: z.int().min(1).max(64),
  scheduling: z.enum(['eager', 'waves']),
  /** Applies with `scheduling: 'waves'`. */
  pauseAfterWave: z.boolean(),
  minParallelizationScore: z.int().min(0).max(100),
  maxRefinementIterations: z.int().min(0).max(20),
  requireReview: z.boolean(),
  failurePolicy: z.enum(['halt', 'continue']),
  waveRetryLimit: z.int().min(0).max(10),
  repairBudget: z.int().min(0).max(20),
  agentTimeoutMinutes: minutes,
  stallMinutes: minutes,
  checkTimeoutMinutes: minutes,
  /** `switch` moves work to the other CLI when a usage limit is reached. */
  onLimit: z.enum(['wait', 'switch']),
  /** A run that has used this many tokens pauses before its next call. */
  maxTokens: z.int().positive().nullable(),
  closingReport: z.boolean(),
  /** The server through which checks go to workers. Null runs them here. */
  temporal: temporalSchema.nullable(),
  /** The git remote that workers fetch from. Null is the one that branches are pushed to. */
  remote: z.string().min(1).nullable(),
  /** Patterns for the files of `copy` that workers get too. */
  travel: z.array(z.string().min(1)),
})
export type RunSettings = z.infer<typeof runSettingsSchema>

export const levelOf = ({ permissions }: RunSettings): 'sandbox' | 'edit' | 'full' =>
  permissions === 'auto' ? 'sandbox' : permissions

export const isConfined = (settings: RunSettings): boolean => levelOf(settings) === 'sandbox'

/** The conductor graph keeps these in its own state, from the start of the run. */
export const FIXED_AT_START = [
  'minParallelizationScore',
  'maxRefinementIterations',
  'requireReview',
  'failurePolicy',
  'waveRetryLimit',
] as const

const billingSchema = z.object({
  /** An API key or another backend may pay in place of the subscription. */
  allowApiKey: z.boolean(),
  allowOverage: z.boolean(),
})

export const settingsSchema = z.object({
  run: runSettingsSchema,
  /** Across all runs. */
  maxAgents: z.int().min(1).max(64),
  maxChecks: z.int().min(1).max(64),
  autoResume: z.boolean(),
  /** No new task starts on a provider with less than this share of a window left. */
  reservePercent: z.int().min(0).max(90),
  billing: z.record(providerSchema, billingSchema),
  keepAwake: z.boolean(),
  notifications: z.boolean(),
  /** A shell command that gets JSON on stdin when a run ends or needs a person. Empty runs none. */
  notifyCommand: z.string(),
  theme: z.enum(['system', 'light', 'dark']),
  /** The program that opens a worktree. Empty uses the system's file manager. */
  editor: z.string(),
})
export type Settings = z.infer<typeof settingsSchema>

export const settingsPatchSchema = settingsSchema
  .extend({
    run: runSettingsSchema.partial().strict(),
    // Stored patches must stay valid when a provider is added.
    billing: z.partialRecord(providerSchema, billingSchema),
  })
  .partial()
  .strict()
export type SettingsPatch = z.infer<typeof settingsPatchSchema>

export const DEFAULT_SETTINGS: Settings = {
  run: {
    agent: 'claude',
    effort: null,
    planner: null,
    plannerEffort: null,
    verify: 'review',
    reviewer: null,
    permissions: 'auto',
    mcpServers: [],
    agents: 4,
    scheduling: 'eager',
    pauseAfterWave: false,
    minParallelizationScore: 70,
    maxRefinementIterations: 3,
    requireReview: true,
    failurePolicy: 'halt',
    waveRetryLimit: 1,
    repairBudget: 3,
    agentTimeoutMinutes: 120,
    // Both CLIs sit out 300 s of silence before they retry by themselves.
    stallMinutes: 10,
    checkTimeoutMinutes: 30,
    onLimit: 'wait',
    maxTokens: null,
    closingReport: false,
    temporal: null,
    remote: null,
    travel: [],
  },
  maxAgents: 8,
  maxChecks: 1,
  autoResume: true,
  reservePercent: 0,
  billing: {
    claude: { allowApiKey: false, allowOverage: false },
    codex: { allowApiKey: false, allowOverage: false },
  },
  keepAwake: true,
  notifications: true,
  notifyCommand: '',
  theme: 'system',
  editor: '',
}

export function patchSettings(settings: Settings, patch: SettingsPatch): Settings {
  return {
    ...settings,
    ...patch,
    run: { ...settings.run, ...patch.run },
    billing: { ...settings.billing, ...patch.billing },
  }
}

/** Splits `provider[:model]`. */
export function splitAgent(agent: string): { provider: ProviderId; model: string | null } {
  const [provider, ...model] = agent.split(':')
  return { provider: providerSchema.parse(provider), model: model.join(':') || null }
}

export const otherProviders = (provider: ProviderId): ProviderId[] =>
  providerSchema.options.filter((other) => other !== provider)
