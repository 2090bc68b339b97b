import { win32 } from 'node:path'
import { z } from 'zod'
import { verdictSchema } from '../../../shared/views/evidence.ts'
import type { Repository } from '../../git/repository.ts'
import type { Reviewed } from '../../store/rows/evidence.ts'
import { checkPlaces, citedPath } from './citations.ts'

const place = { path: z.string(), line: z.int() }

const answerSchema = z.object({
  criteria: z.array(
    z.object({
      number: z.int(),
      verdict: verdictSchema,
      note: z.string(),
      places: z.array(z.object(place)),
    }),
  ),
  changedTests: z.array(z.object({ path: z.string(), justified: z.boolean(), note: z.string() })),
  defects: z.array(z.object({ ...place, text: z.string() })),
})

const { $schema: _dialect, ...shape } = z.toJSONSchema(answerSchema, { target: 'draft-7' })
export const ANSWER_SHAPE: Record<string, unknown> = shape

/** What an answer comes to once its citations are checked against `tree`. Null if it judges no criterion. */
export async function readAnswer(
  repo: Repository,
  { tree, files, criteria: texts }: { tree: string; files: string[]; criteria: string[] },
  structured: unknown,
): Promise<Pick<Reviewed, 'criteria' | 'changedTests' | 'defects'> | null> {
  const answer = answerSchema.safeParse(structured).data
  if (!answer?.criteria.some(({ number }) => texts[number - 1] !== undefined)) return null
  const criteria = texts.map(async (text, at): Promise<Reviewed['criteria'][number]> => {
    const said = answer.criteria.filter(({ number }) => number === at + 1)
    // Where it says two things of one criterion, the worse counts.
    const entry =
      said.find(({ verdict }) => verdict === 'unmet') ??
      said.find(({ verdict }) => verdict === 'unverified') ??
      said[0]
    if (!entry)
      return {
        text,
        verdict: 'unverified',
        note: 'The reviewer said nothing of this one.',
        places: [],
      }
    const places = await checkPlaces(repo, tree, entry.places)
    return entry.verdict === 'met' && places.length === 0
      ? {
          text,
          verdict: 'unverified',
          note: `The reviewer cited no line that exists. It said: ${entry.note}`,
          places,
        }
      : { text, verdict: entry.verdict, note: entry.note, places }
  })
  const named = <Entry extends { path: string }>(entry: Entry): Entry => ({
    ...entry,
    path: changedFileAt(files, citedPath(entry.path)),
  })
  const changedTests = answer.changedTests.map(named)
  const objectedTo = changedTests.filter(({ justified }) => !justified).map(({ path }) => path)
  return {
    criteria: await Promise.all(criteria),
    // Of one file too, the worse counts.
    changedTests: changedTests.filter(
      ({ path, justified }) => !justified || !objectedTo.includes(path),
    ),
    defects: answer.defects.map(named),
  }
}

/** A CLI's tools show full paths, and a finding that repeats one must not miss its file. */
function changedFileAt(files: readonly string[], path: string): string {
  const ends = win32.isAbsolute(path) ? files.filter((file) => path.endsWith(`/${file}`)) : []
  return ends.sort((a, b) => b.length - a.length)[0] ?? path
}

/** What the author has to mend, in sentences. */
export const findingsOf = ({
  criteria,
  defects,
}: Pick<Reviewed, 'criteria' | 'defects'>): string[] => [
  ...criteria.flatMap(({ verdict, text, note }) =>
    verdict === 'unmet' ? `Not met: ${text} (${note})` : [],
  ),
  ...defects.map(({ path, line, text }) => `${path}:${line}: ${text}`),
]
