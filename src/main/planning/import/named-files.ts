import { isOutsideRepository } from '../../../shared/plan/paths.ts'

const FILE = /(?:^|\/)\.[\p{L}][\p{L}\d_.-]*$|[\p{L}\d_\]*-]\.[a-z][a-z\d]*$/u
const FOLDER = /[\p{L}\d_\]]\/$/u
/** Words that lead to a document to consult, not a file to change. */
const CONSULTED = /^(?:per|from|see|following|using|like|against)$/i
/** A name with no folder, such as Node.js, is a file only after one of these. */
const CHANGED = /^(?:in|into|to|update|create|edit|modify)$/i

/** The files that a sentence such as "Add the model in src/user.py per plan.md" says to change. */
export function namedFiles(sentence: string): string[] {
  const files: string[] = []
  let lead = ''
  for (const [token] of sentence.matchAll(/\S+/g)) {
    const word = token
      .replace(/^(?:[(`"'“]|\*\*(?!\/))+|(?:[)`"'”,;:.]|(?<!\/)\*\*){1,8}$/g, '')
      .replace(/:\d+(?:-\d+)?$/, '')
      .replaceAll('\\', '/')
    const isPath =
      (FILE.test(word) || FOLDER.test(word)) && !word.includes('://') && !isOutsideRepository(word)
    if (!isPath) {
      if (word !== 'and' || files.length === 0) lead = word
    } else if (word.includes('/') ? !CONSULTED.test(lead) : CHANGED.test(lead)) files.push(word)
  }
  return files
}
