import { Option } from 'commander'
import type { RunView } from '../../shared/views/run.ts'
import type { App } from '../app/app.ts'
import { type Line, paragraph, section } from './show/text.ts'

/** As with git, each further one is a paragraph. */
export const messageOption = (): Option =>
  new Option(
    '-m, --message <TEXT>',
    "the commit's message; by default one in the style of the log",
  ).argParser((text, before: string | undefined) => (before ? `${before}\n\n${text}` : text))

export async function showRefusedMessage(app: App, { id, delivery }: RunView): Promise<Line[]> {
  if (!delivery || delivery.method === 'pull-request' || delivery.needsUpdate) return []
  const { own, [delivery.method]: proposed } = await app.call('run.message', { runId: id })
  return [
    ...section(
      own ? 'Your message is kept for the next try' : 'The proposed message',
      paragraph(own ?? proposed),
    ),
    '',
    `To give another: downbeat ${delivery.method} ${id} --message TEXT`,
  ]
}
