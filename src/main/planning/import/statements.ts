import type { Checklist, ChecklistItem, Line } from './checklist.ts'
import { referencesIn, T_IDS, type Reference } from './references.ts'

/** A dependency as the file words it. A side is empty when it names no task. */
export interface Statement extends Line {
  waiting: Reference[]
  on: Reference[]
  /** A task's own "depends on" outranks the order of the list. Looser wording does not. */
  firm: boolean
  /** It only names other tasks, in words that may or may not mean a dependency. */
  isMention?: boolean
}

const FIRM = String.raw`depend(?:s|ing|ent)?\s+(?:only\s+|directly\s+)?(?:up)?on|blocked[ -]by|(?<=(?:^|[-(\[|;,.])[\s*_]{0,6})(?:depends|deps?|dependenc(?:y|ies)|prerequisites?)(?=[*_]*\s?:|\s+T?\d)`
const CONNECTOR = new RegExp(
  String.raw`(?<![a-z])(?:(?<firm>${FIRM})|(?<after>after|requires?|needs?|waits? for)|(?<before>blocks?|before))(?![a-z])|(?<cjk>依存|依赖|依賴)|(?<arrow>→|⇒|[-=]{1,2}>)`,
  'gi',
)
const DENIED = /(?:\bno|\bnot|n['’]t|\bwithout)\s+$/i
/** "Prerequisites: plan.md" lists what to read. */
const NOTHING = /^[\s:*_]*(?:\S{1,200}\.md\b(?!.*T\d)|none|nothing|n\/a|なし|无|無|[-–—][\s_*]*$)/i
const CLAUSE_END =
  /[.。](?:\s|$)|;(?!\s*T?\d)|\b(?:parallel|alongside|independent)|(?<![a-z])(?:requirements?|files?|boundary)[*_]*:/i

/** The words that a connector governs: up to the end of its sentence, or of the brackets around it. */
function clause(text: string): string {
  let depth = 0
  for (const { 0: bracket, index } of text.matchAll(/[()]/g)) {
    depth += bracket === '(' ? 1 : -1
    if (depth < 0) return clause(text.slice(0, index))
  }
  return text.split(CLAUSE_END, 1).join('')
}

/** `own` is the task whose text this is. In other text, the tasks before the first connector are meant. */
function statementsIn(source: Line, ids: RegExp, own?: string): Statement[] {
  const text = source.text.normalize('NFKC')
  const connectors = [...text.matchAll(CONNECTOR)]
  const lead = text.slice(0, connectors[0]?.index).replace(/^\s*\d+[.)] /, '')
  // A note such as "T009 depends on T003" is about the task that it starts with.
  const isAboutOther = /^[\s*`-]*(?:Task )?(?:T\d+[a-z]?|\d+\.\d+)[\s*`]*$/.test(lead)
  const subject = own && !isAboutOther ? [{ from: own, to: own }] : referencesIn(lead, ids)
  let previous = subject
  return connectors.flatMap(({ 0: word, index, groups = {} }, at): Statement[] => {
    const rest = clause(text.slice(index + word.length, connectors[at + 1]?.index))
    const before = text.slice(Math.max(0, index - 80), index)
    if (DENIED.test(before) || NOTHING.test(rest)) return []
    // Japanese puts the tasks first: "T001に依存".
    const object = groups.cjk && before.endsWith('に') ? before.replace(/.*[(。]/, '') : rest
    const firm = groups.firm !== undefined
    // "After 1.5 seconds" is no dependency, so a bare number needs the word "task" or a firm wording.
    const isNamed =
      firm || !own || ids === T_IDS || Boolean(groups.cjk) || /^\s*(?:task|step)/i.test(rest)
    const named = isNamed ? referencesIn(object, ids) : []
    const first = groups.arrow ? previous : subject
    previous = named
    if (own && groups.arrow) return []
    if (!firm && named.length === 0 && (own || first.length === 0)) return []
    const [waiting, on] = groups.before || groups.arrow ? [named, first] : [first, named]
    return [{ ...source, waiting, on, firm: firm && own !== undefined }]
  })
}

const APART =
  /\b(?:parallel|alongside|independent|together|concurrent|(?:no|not|without)\b)|n['’]t/i

/** The tasks that a line names, where it says nothing against an order. */
function mentionsIn(source: Line, ids: RegExp, own?: string): Statement[] {
  const text = source.text.normalize('NFKC')
  if (APART.test(text)) return []
  // Outside a task, "T003 builds on T002" is meant, and not a list of ids.
  const subject =
    own ?? /^[\s*`-]*(?:Task )?(T-?\d+|\d+\.\d+)[*`]* +(?!and\b)\p{Ll}/u.exec(text)?.[1]
  // A bare number may be a version or a duration.
  const words =
    ids === T_IDS ? text : (text.match(/\b(?:task|step)s? +[\d.]*\d/gi) ?? []).join(', ')
  const on = referencesIn(words, ids).filter(({ from }) => from !== subject)
  if (subject === undefined || on.length === 0) return []
  const waiting = [{ from: subject, to: subject }]
  return [{ ...source, waiting, on, firm: false, isMention: true }]
}

/** Joins a list of ids that goes on over several lines to the line that starts it. */
function unwrapped(lines: readonly Line[]): Line[] {
  const joined: Line[] = []
  let isOpen = false
  for (const { line, text } of lines) {
    const last = joined.at(-1)
    const words = text.replace(/^\s*(?:[-*+] )?/, '')
    const startsWithId = /^[*`]*(?:Task )?(?:T\d|\d+\.\d)/.test(words)
    const isWrapped =
      !/^\s*[-*+] /.test(text) && /(?:,|\b(?:and|on|depends))$/i.test(last?.text.slice(-8) ?? '')
    const goesOn: boolean = isWrapped || (isOpen && startsWithId)
    if (last && goesOn) last.text += ` ${words}`
    else joined.push({ line, text })
    isOpen = (goesOn && !isWrapped) || /(?::|\bon)[*_]*$/.test(text.slice(-8))
  }
  return joined
}

/** Every dependency that the items state, or the text around them. `ids` finds references to tasks. */
export function readStatements(
  items: readonly (ChecklistItem & { id: string })[],
  others: Checklist['others'],
  ids: RegExp,
): Statement[] {
  return [
    ...items.flatMap((item) =>
      unwrapped([item, ...item.notes]).flatMap((line) => {
        const stated = statementsIn(line, ids, item.id)
        return stated.length > 0 ? stated : mentionsIn(line, ids, item.id)
      }),
    ),
    ...others.flatMap(({ line, text, headings, quoted }) => {
      const stated = statementsIn({ line, text }, ids)
      if (stated.length > 0) return stated
      const isOnOrder =
        headings.some((heading) => /^[\W\d]*(?:task )?dependenc/i.test(heading.text)) &&
        !/^\s*(?:#|```)/.test(text)
      if (isOnOrder) return [{ line, text, waiting: [], on: [], firm: false }]
      return quoted ? [] : mentionsIn({ line, text }, ids)
    }),
  ]
}
