import { posix } from 'node:path'
import { sectionOf, type ChecklistItem, type Heading } from './checklist.ts'
import { namedFiles } from './named-files.ts'
import { isWithin, referencesIn, T_IDS } from './references.ts'

type Step = ChecklistItem & { id: string; sentence: string }

const FIRST =
  /\btests?[ -]first\b|\bwrit\w+ first\b|\b(?:must|should|they|to|it) fail\b|\bfailing\b|\bTDD\b|\bbefore (?:any )?implement|[([]red[)\]]|^red:|^tests? for\b/i
const ABOUT_TESTS = /^(?:\S+\s+){0,5}?\W*tests?\b|^red:/i
const TEST_FILE = /(?:^|\/)(?:tests?|__tests__)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_/i
const OTHER_WORK = /^(?:implement|make|fix|refactor|set ?up|configure|install|green)\b/i
const BROAD = /(?<![/\w])(?:integration|e2e|end-to-end|acceptance)(?![/\w])/i

function writesTests({ sentence }: Step): boolean {
  const files = namedFiles(sentence)
  if (OTHER_WORK.test(sentence)) return false
  return (
    ABOUT_TESTS.test(sentence) || (files.length > 0 && files.every((file) => TEST_FILE.test(file)))
  )
}

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, '')

/** `tests/test_user_models.py` is about "usermodel". */
const subjectsOf = ({ sentence }: Step): string[] =>
  namedFiles(sentence)
    .map((file) => letters(posix.basename(file).replace(/^test_|(?:_test|_spec|Tests?)?\..*/g, '')))
    .map((subject) => subject.replace(/ies$/, 'y').replace(/s$/, ''))
    .filter(({ length }) => length > 2)

export interface Join<S> {
  test: S
  /** Undefined when no work follows the test. */
  host: S | undefined
  /** No single task names what it tests, so it may need all the work before its host. */
  needsAll: boolean
}

/**
 * Tests that are to be written before their code cannot pass the checks alone. Each goes to the last
 * task of its phase that names it or its subject, or else to the last of the phase. A phase of
 * nothing but tests is made to pass by the next.
 */
export function joinTests<S extends Step>(steps: readonly S[], kept: ReadonlySet<S>): Join<S>[] {
  const headings = new Set(steps.flatMap((step) => step.headings))
  const asksFirst = new Set<Heading>(
    [...headings].filter(({ text, prose }) => [text, ...prose].some((line) => FIRST.test(line))),
  )
  const tests = new Set(
    steps.filter(
      (step) =>
        (FIRST.test(step.sentence) || step.headings.some((above) => asksFirst.has(above))) &&
        writesTests(step),
    ),
  )
  const work = Map.groupBy(
    steps.filter((step) => !tests.has(step)),
    sectionOf,
  )

  return [...tests].flatMap((test): Join<S>[] => {
    if (!kept.has(test)) return []
    const section = sectionOf(test)
    const own = work.get(section)
    const isTestPhase = !own || /^(?:[^:]*:)?(?!.*\bstory\b).*\btests\b/i.test(section?.text ?? '')
    const phase = isTestPhase
      ? [...work].find(
          ([other, [first]]) => other !== section && first && first.line > test.line,
        )?.[1]
      : own
    if (!phase) return [{ test, host: undefined, needsAll: false }]
    const later = phase.filter((step) => step.line > test.line && kept.has(step))
    // Its code is done or comes before it, so it can pass as it is.
    if (later.length === 0) return []

    const subjects = BROAD.test(test.sentence) ? [] : subjectsOf(test)
    const named = later.filter(
      ({ sentence }) =>
        subjects.some((subject) => letters(sentence).includes(subject)) ||
        (/\b(?:pass|green)/i.test(sentence) &&
          referencesIn(sentence, T_IDS).some((range) => isWithin(test.id, range))),
    )
    return [{ test, host: named.at(-1) ?? later.at(-1), needsAll: named.length !== 1 }]
  })
}
