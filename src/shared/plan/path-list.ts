import type { KnownPaths } from './known-paths.ts'
import { isGlob } from './paths.ts'
import { resolveName } from './resolve-name.ts'

interface Word {
  text: string
  isQuoted: boolean
  /** The punctuation after it. */
  mark: string
}

export interface PathList {
  globs: string[]
  /** What is written like a path, and matches nothing. */
  unmatched: string[]
  /** The words after the list. */
  rest: string
}

const QUOTED = String.raw`\x60[^\x60]+\x60|"[^"]+"|“[^”]+”|„[^“”]+[“”]|«[^»]+»|「[^」]+」|(?:'[^']+'|‘[^’]+’|\*\*[^*/\s][^*]*(?<!/)\*\*)(?![\p{L}/])`
const MARK = '[,.;:!?…。、，；：！？]'
const WORD = new RegExp(
  String.raw`(?:(${QUOTED})|((?:\{[^\s{}]*\}|[^\s,、，])+?)(?=${MARK}{0,6}(?:[\s,、，]|$)))([,、，]|${MARK}*,?)`,
  'gu',
)

const FILLER =
  /^(?:the|any|anything|all|either|my|our|files?|code|contents?|to|in|into|under|inside|within|of|folders?|director(?:y|ies)|dir)$/i
const KIND = /^(?:files?|folders?|director(?:y|ies)|dir)$/i
const FOLDER = /^(?:folders?|director(?:y|ies)|dir)$/i
const CONJUNCTION = /^(?:and|n?or|and\/or|&)$/i
const INSIDE = /^(?:in|under|inside|within)$/i
/** Before any other word a name only qualifies it, as in "the package.json scripts". */
const AFTER_A_PATH =
  /^(?:[-–—(]|(?:please|thanks|at|in|under|inside|within|for|to|with|without|from|on|by|even|during|while|when|if|as|because|since|so|but|it|they|which|again|ever|anymore|any|yet|now|today|here|either|too|itself|directly|whatsoever|alone|untouched|unchanged|is|are|do|does|must|should|may|can|cannot|never|\w+n['’]t)(?![\w./]))/i

/** The longest name with spaces that is found without quotes. */
const MAX_WORDS = 4

function wordsOf(text: string): Word[] {
  return [...text.matchAll(WORD)].map(([, quoted, bare = '', mark = '']) => ({
    text:
      quoted?.replace(/^(?:\*\*(.+)\*\*|.(.+).)$/su, '$1$2').trim() ??
      // A bracket that closes an aside is no part of the name.
      (bare.includes('(') ? bare : bare.replace(/\)$/, '')),
    isQuoted: quoted !== undefined,
    mark,
  }))
}

const looksLikePath = (text: string): boolean => /[/\\]|\.\p{L}/u.test(text) || isGlob(text)

interface Reading {
  written: string
  globs: string[]
  /** Whether it is meant as a path, matched or not. */
  isPath: boolean
  /** The index of the word after it. */
  next: number
}

/** The name that starts at a word, with the "folder" or "file" that follows it. */
function readName(words: Word[], at: number, known: KnownPaths): Reading {
  const before = words.slice(Math.max(0, at - 2), at).map(({ text }) => text)
  const read = (length: number): Reading => {
    const own = words.slice(at, at + length)
    const written = own.map(({ text }) => text).join(' ')
    const following = own.at(-1)?.mark === '' ? (words[at + length]?.text ?? '') : ''
    const kind = [following, before.at(-1) ?? ''].find((word) => KIND.test(word)) ?? ''
    const isFolder = FOLDER.test(kind)
    const isPath = isFolder || own[0]?.isQuoted === true || looksLikePath(written)
    const isDefinite = /^the$/i.test(before.at(-1) ?? '')
    const name = { isFolder, isPlainWord: !isPath, isDefinite }
    const exact = resolveName({ ...name, written }, known)
    // Brackets, a mention's sign and a stop inside quotes can be part of a name, but seldom are.
    const trimmed = written.replace(/^[(@]|[).,]$/g, '')
    const globs = exact.length > 0 ? exact : resolveName({ ...name, written: trimmed }, known)
    return { written, globs, isPath, next: at + length + (KIND.test(following) ? 1 : 0) }
  }
  for (let length = Math.min(MAX_WORDS, words.length - at); length > 1; length--) {
    const own = words.slice(at, at + length)
    if (own.some(({ isQuoted, mark }, index) => isQuoted || (mark && index < length - 1))) continue
    const path = own.map(({ text }) => text).join(' ')
    const ending = path.replaceAll('\\', '/').replace(/^\.?\/|\/$/g, '')
    if (known.endingIn(ending).length > 0) return read(length)
  }
  return read(1)
}

const isFiller = (word: Word | undefined): boolean =>
  word !== undefined && !word.isQuoted && FILLER.test(word.text)

/** "store.js in src/db" names less than either of its paths. */
function narrowed(name: Reading, words: Word[], known: KnownPaths): Reading {
  if (words[name.next - 1]?.mark || !INSIDE.test(words[name.next]?.text ?? '')) return name
  let at = name.next
  while (isFiller(words[at])) at++
  if (at === words.length) return name
  const place = readName(words, at, known)
  const folders = place.globs.filter((glob) => glob.endsWith('/**'))
  if (folders.length === 0 && !place.isPath) return name
  const globs = folders
    .flatMap((folder) =>
      name.globs.map((glob) => {
        if (glob.startsWith('**/')) return folder + glob.slice(2)
        return glob.startsWith(folder.slice(0, -2)) ? glob : null
      }),
    )
    .filter((glob) => glob !== null)
    .filter((glob) => known.under(glob).length > 0)
  return { ...name, written: `${name.written} in ${place.written}`, globs, next: place.next }
}

/** Reads the list of paths at the start of `text`, and stops where the sentence goes on to something else. */
export function leadingPaths(text: string, known: KnownPaths, isSubject: boolean): PathList {
  const words = wordsOf(text)
  const list: Omit<PathList, 'rest'> = { globs: [], unmatched: [] }
  let at = 0
  for (let word = words[at]; word; word = words[at]) {
    const first = readName(words, at, known)
    const isAside = isFiller(word) || (!word.isQuoted && CONJUNCTION.test(word.text))
    const isName = first.globs.length > 0 && (first.isPath || first.written !== word.text)
    if (isAside && !isName) {
      at++
      continue
    }
    const name = narrowed(first, words, known)
    const mark = words[name.next - 1]?.mark ?? ''
    const following = words[name.next]?.text
    const goesOn = /^[,、，]/.test(mark) || (mark === '' && CONJUNCTION.test(following ?? ''))
    const isWhole = goesOn || mark !== '' || following === undefined || AFTER_A_PATH.test(following)
    if (name.isPath && name.globs.length === 0) list.unmatched.push(name.written)
    // In "a.ts, b.ts is the place for it" the second path begins a clause of its own.
    const beginsClause =
      !isSubject &&
      /^[,、，]/.test(words[at - 1]?.mark ?? '') &&
      mark === '' &&
      /^(?:is|are|should|must|can|may|does)$/i.test(following ?? '')
    if (!isWhole || beginsClause) break
    list.globs.push(...name.globs)
    at = name.next
    if (!goesOn) break
  }
  const rest = words.slice(at).map((word) => word.text)
  return { ...list, rest: rest.join(' ') }
}
