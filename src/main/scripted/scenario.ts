import { z } from 'zod'

const provider = z.enum(['claude', 'codex'])
const path = z.string().min(1)
const count = z.int().nonnegative()

/** Paths are relative to the agent's folder. `{{task}}` in any text of a turn is the task's id. */
const step = z.union([
  z.strictObject({ say: z.string().min(1) }),
  z.strictObject({ think: z.string().min(1) }),
  z.strictObject({ read: path }),
  z.strictObject({ write: path, content: z.string() }),
  z.strictObject({ append: path, content: z.string() }),
  z.strictObject({ edit: path, old: z.string().min(1), new: z.string() }),
  z.strictObject({ delete: path }),
  /** A shell command, which really runs. The turn goes on whatever its exit code. */
  z.strictObject({ run: z.string().min(1) }),
  /** A shell command that the CLI refuses to run. Codex reports no event for it. */
  z.strictObject({ denied: z.string().min(1) }),
  /** A shell command that Claude runs if its rules cover it, or else if a hook allows it. Codex runs it. */
  z.strictObject({ asks: z.string().min(1) }),
  /** Milliseconds, multiplied by the scenario's pace. */
  z.strictObject({ pause: z.number().nonnegative() }),
  /** Holds the agent until this file exists. */
  z.strictObject({ waitFor: path }),
  /** That many messages, each reading `event <n> at <epoch milliseconds>`. */
  z.strictObject({ emit: count, perSecond: z.number().positive().optional() }),
])

const limit = z.strictObject({
  /** Seconds. Without it the CLI names no reset time. */
  resetsIn: z.number().nonnegative().optional(),
  window: z.enum(['fiveHour', 'weekly']).optional(),
  /** Refuses every call to this provider until the reset, or `liftLimit`. Those use up no turn. */
  lasting: z.boolean().optional(),
})

const ending = z.union([
  z.strictObject({ done: z.string().min(1) }),
  /** The structured answer, for a call that gave a schema. */
  z.strictObject({ answer: z.record(z.string(), z.unknown()) }),
  z.strictObject({ limit }),
  z.strictObject({ fail: z.string().min(1) }),
  z.enum(['overloaded', 'signed-out', 'context-full', 'hang']),
])

/** The used share of each window, from 0 to 1. */
const quota = z.strictObject({
  fiveHour: z.number().min(0).max(1),
  weekly: z.number().min(0).max(1),
})

/** Only Claude reports paid overage, or `credits` that pay while the subscription still has room. */
const billing = z.enum(['subscription', 'api-key', 'overage', 'credits'])

const turn = z.strictObject({
  steps: z.array(step).optional(),
  /** `{ done: 'Done.' }` when left out. */
  end: ending.optional(),
  quota: quota.optional(),
  tokens: z.strictObject({ input: count, output: count }).optional(),
  billing: billing.optional(),
})

/** Every condition that is given must hold, so an empty match takes any prompt. */
const match = z.strictObject({
  /** How the prompt's first line starts, such as `# Plan the work`. */
  heading: z.string().min(1).optional(),
  /** Any prompt for this task: first, repair or continue; with a `heading`, its review. A final `*` stands for the rest of an id. */
  task: z.string().min(1).optional(),
  includes: z.array(z.string().min(1)).optional(),
  provider: provider.optional(),
  readOnly: z.boolean().optional(),
})

const rule = z.strictObject({
  /** Shown in the log of calls, in place of the rule's position. */
  name: z.string().min(1).optional(),
  match: match.optional(),
  /** The nth call plays the nth turn and the last turn repeats. Each task is counted on its own. */
  turns: z.array(turn).min(1),
})

const account = z.strictObject({
  signedIn: z.boolean().optional(),
  billing: billing.optional(),
  /** The reading until a turn gives another. */
  quota: quota.optional(),
})

/**
 * What the agents will do. The first rule that matches a call plays it; a resumed session whose
 * prompt matches none goes on with the rule that it played last.
 */
export const scenarioSchema = z.strictObject({
  rules: z.array(rule),
  /** Multiplies every pause: 0 plays without them. */
  pace: z.number().nonnegative().optional(),
  accounts: z.strictObject({ claude: account.optional(), codex: account.optional() }).optional(),
})

export type Scenario = z.infer<typeof scenarioSchema>
export type Rule = z.infer<typeof rule>
export type Turn = z.infer<typeof turn>
export type Step = z.infer<typeof step>
export type Ending = z.infer<typeof ending>
export type Quota = z.infer<typeof quota>
export type Billing = z.infer<typeof billing>
export type Provider = z.infer<typeof provider>
