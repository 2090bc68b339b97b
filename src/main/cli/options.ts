import { type Command, InvalidArgumentError, Option } from 'commander'
import {
  agentSchema,
  PROVIDER_CHOICE,
  type RunSettings,
  TEMPORAL_ADDRESS,
  temporalSchema,
} from '../../shared/settings.ts'
import { NEEDS_FILES } from '../../shared/views/repository.ts'
import { CEILING_RULE, parseTokens } from '../../shared/views/tokens.ts'

export function wholeNumber(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= max) return Number(text)
    throw new InvalidArgumentError(`Give a whole number from 1 to ${max}.`)
  }
}

export function agentName(text: string): string {
  if (agentSchema.safeParse(text).success) return text
  throw new InvalidArgumentError(`Give ${PROVIDER_CHOICE}, optionally followed by :MODEL.`)
}

/** For an option that may be given more than once. */
export function shellCommands(text: string, earlier: string[] = []): string[] {
  if (text.trim() === '') throw new InvalidArgumentError('The command is empty.')
  return [...earlier, text]
}

export function testCommandLine(text: string): string {
  if (text.includes('{files}')) return text
  throw new InvalidArgumentError(`It ${NEEDS_FILES}.`)
}

export const agentsOption = (description: string): Option =>
  new Option('--agents <N>', description).argParser(wholeNumber(64))

export const maxTokensOption = (description: string): Option =>
  new Option('--max-tokens <N>', description).argParser((text) => {
    const tokens = text === 'none' ? text : parseTokens(text)
    if (tokens === null) throw new InvalidArgumentError(`${CEILING_RULE} "none" sets no ceiling.`)
    return tokens
  })

/** Commander takes a parser's null for a missing value, so "none" comes through as a word. */
export type MaxTokens = number | 'none'

export const ceilingOf = (given?: MaxTokens): { maxTokens?: number | null } =>
  given === undefined ? {} : { maxTokens: given === 'none' ? null : given }

export const versionOption = (description: string): Option =>
  new Option('--plan-version <N>', description).argParser(wholeNumber(9999))

export const noWaitOption = (): Option =>
  new Option('--no-wait', 'record this and return; the console or "resume" acts on it')

export function temporalAddress(text: string): string {
  if (temporalSchema.safeParse(text).success) return text
  throw new InvalidArgumentError(`Give ${TEMPORAL_ADDRESS}.`)
}

/** For an option that may be given more than once. */
export function names(text: string, earlier: string[] = []): string[] {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty.')
  return [...earlier, text]
}

export interface WorkerOptions {
  /** False after `--no-temporal`. */
  temporal?: string | false
  remote?: string
  travel?: string[]
}

export const addWorkerOptions = (command: Command): Command =>
  command
    .option(
      '--temporal <ADDRESS>',
      'run the checks on workers, through this server',
      temporalAddress,
    )
    .option('--no-temporal', 'run the checks here')
    .option('--remote <NAME>', 'the git remote that workers fetch commits from')
    .option('--travel <PATTERN>', 'files of "copy" that workers get too; repeatable', names)

export const workerSettings = ({
  temporal,
  remote,
  travel,
}: WorkerOptions): Partial<RunSettings> => ({
  ...(temporal !== undefined && { temporal: temporal || null }),
  ...(remote !== undefined && { remote }),
  ...(travel && { travel }),
})
