import { isOutsideRepository } from '../../../shared/plan/paths.ts'

const FILE = /(?:^|\/)\.[\p{L}][\p{L}\d_.-]*$|[\p{L}\d_\]*-]\.[a-z][a-z\d]*$/u
const FOLDER = /[\p{L}\d_\]]\/$/u
/** Words that lead to a document to consult or a program to run, not a file to change. */
const CONSULTED =
  /^(?:per|from|see|following|using|like|against|run|running|execute|--?[a-z][\w-]*)$/i
/** A name with no folder, such as Node.js, is a file only after one of these. */
const CHANGED = /^(?:in|into|to|update|create|edit|modify)$|(?:在|修改|更新|创建|建立)$/i
/** Japanese and Korean say it after the name. */
const CHANGED_AFTER = /^(?:に|へ|を(?:更新|作成|編集|修正|変更)|에)/
const CONSULTED_AFTER = /^(?:を参[照考]|に従|に基づ|から|を実行)/

/** Scripts in which a word follows a path with no space between. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]`
const AFTER_PATH = new RegExp(
  String.raw`(\.[a-z][a-z\d]*)(?=${UNSPACED}|,\w)|(\w/)(?=[にへをの](?![^\s/]*\.[a-z])|[にへをの]\P{sc=Hiragana})`,
  'gu',
)
const BEFORE_PATH = new RegExp(
  String.raw`^([^/]*${UNSPACED})(?=[\w.@-]+/|[a-zA-Z][\w-]*\.[a-z])`,
  'u',
)

/** Code with spaces is a command, whose arguments it does not write, unless it is one path. */
function wordsOfCode(code: string): string[] {
  const text = code.trim()
  if (!/\s/.test(text)) return [text]
  if (/^\S+(?:,\s+\S+)+$/.test(text)) return text.split(/\s+/)
  const [first = ''] = text.split(/\s/, 1)
  const isPath = /^\w.*\//.test(first) && !FILE.test(first) && !/\s(?:-|\S*\/)/.test(text)
  return [isPath ? text : '']
}

function wordsOf(sentence: string): string[] {
  return sentence.split(/`([^`]*)`/).flatMap((part, at) =>
    at % 2 === 1
      ? wordsOfCode(part)
      : part
          .replace(/\[([^[\]\s]*)\]\([^()\s]*\)/g, '$1')
          .replace(/[、。，；：（）「」『』【】]/g, ' ')
          .replace(AFTER_PATH, '$1$2 ')
          .split(/\s+/)
          .map((word) => (word.includes('/') ? word.replaceAll('\\_', '_') : word))
          .flatMap((word) => word.replace(BEFORE_PATH, '$1 ').split(' '))
          .filter((word) => !/^[,(*[]*$/.test(word)),
  )
}

/** The files that a sentence such as "Add the model in src/user.py per plan.md" says to change. */
export function namedFiles(sentence: string): string[] {
  const files: string[] = []
  const words = wordsOf(sentence)
  let lead = ''
  for (const [at, token] of words.entries()) {
    const word = token
      .replace(/^(?:[,(`"'“‘«]|\*\*(?!\/))+|(?:[)`"'”’»,;:.!]|(?<!\/)\*\*){1,8}$/g, '')
      .replace(/(?::\d+(?:[-:]\d+)?|#L\d[\dL-]*|::[\w:]+|['’]s)$/, '')
      .replaceAll('\\', '/')
    const isPath =
      (FILE.test(word) || FOLDER.test(word)) &&
      !/^[-$]|=|:\/\//.test(word) &&
      !isOutsideRepository(word)
    if (!isPath) {
      if (word !== 'and' || files.length === 0) lead = word
      continue
    }
    const next = words[at + 1] ?? ''
    const isChanged = word.includes('/')
      ? !CONSULTED.test(lead)
      : CHANGED.test(lead) || (CHANGED_AFTER.test(next) && !/^[A-Z]\w+\.js$/.test(word))
    if (isChanged && !CONSULTED_AFTER.test(next)) files.push(word)
    // An option has one argument.
    if (lead.startsWith('-')) lead = ''
  }
  return files
}
