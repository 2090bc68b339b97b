import { InputError } from '../../../shared/input-error.ts'
import { instantInWords } from '../../../shared/views/queue.ts'

/** An instant may go by between being typed and being read. */
const JUST_NOW_MS = 60_000

const EXAMPLES = 'Write it as "18:00", "tomorrow 6am", "in 2 hours" or "2030-01-31 22:00".'

/** The instant that a person's words mean, in this machine's zone. Every word must be understood. */
export async function readStartTime(text: string, now: number): Promise<number> {
  const phrase = text.trim().replace(/\s+/g, ' ')
  // Loaded here because it is large, and most runs start at once.
  const { casual } = await import('chrono-node/en')
  const [parsed] = casual.parse(phrase, new Date(now), { forwardDate: true })
  const rest = phrase.replace(parsed?.text ?? '', '').trim()
  if (!parsed || parsed.end || !/^(at|on)?$/i.test(rest))
    throw new InputError(`"${phrase}" cannot be read as a time. ${EXAMPLES}`)
  if (
    /^(\w+ )*\d{1,2}[/.-]\d{1,2}([/.-]\d{2,4})?( |$)/.test(phrase) &&
    parsed.start.isCertain('month')
  )
    throw new InputError(
      `In "${phrase}" the day and the month could be either way round. ${EXAMPLES}`,
    )
  const at = parsed.start.date().getTime()
  if (at < now - JUST_NOW_MS)
    throw new InputError(`"${phrase}" means ${instantInWords(at, now)}, which has passed.`)
  return at
}
