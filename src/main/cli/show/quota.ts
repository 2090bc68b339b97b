import { PROVIDER_NAMES } from '../../../shared/settings.ts'
import type { ProviderView } from '../../../shared/views/provider.ts'
import { type Line, section, styled, table } from './text.ts'
import { countdown, duration } from './time.ts'

type Reading = Pick<ProviderView, 'provider' | 'quota' | 'quotaReadAt'>

/** The windows as each CLI last reported them. Nothing if none has. */
export const showQuota = (providers: readonly Reading[], now: number): Line[] =>
  section(
    'Quota',
    table(
      providers
        .flatMap((reading) => windowsOf(reading, now))
        .map(([name, state, age]) => [name, state, styled('dim', age)]),
      '  ',
    ),
  )

export const quotaSentences = (providers: readonly Reading[], now: number): string[] =>
  providers
    .flatMap((reading) => windowsOf(reading, now))
    .map(([name, state, age]) => `${name} window: ${state} (${age}).`)

function windowsOf(
  { provider, quota, quotaReadAt }: Reading,
  now: number,
): [name: string, state: string, age: string][] {
  if (quotaReadAt === null) return []
  return quota.map(({ name, usedPercent, resetsAt }) => [
    `${PROVIDER_NAMES[provider]}'s ${name}`,
    resetsAt !== null && resetsAt <= now
      ? 'has reset since'
      : `${usedPercent}% used${resetsAt === null ? '' : `, resets ${countdown(resetsAt, now)}`}`,
    `read ${duration(now - quotaReadAt)} ago`,
  ])
}

export const quotaJson = (providers: readonly Reading[]): object[] =>
  providers.flatMap(({ provider, quota, quotaReadAt: readAt }) =>
    quota.map((window) => ({ provider, ...window, readAt })),
  )
