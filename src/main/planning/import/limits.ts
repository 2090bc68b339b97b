import { InputError } from '../../../shared/input-error.ts'
import { MAX_TASKS, tooManyTasks } from '../../../shared/plan/validate.ts'
import { count } from '../../../shared/wording.ts'
import { MEGABYTE, tooLarge } from '../read-input.ts'

export const MAX_PLAN_BYTES = 32 * MEGABYTE

// Memory goes by the number of things parsed, not by bytes: `{},` takes 3 in a file and 60 in the heap.
const MAX_PARTS = 250_000

const tooManyParts = (part: string): InputError =>
  new InputError(
    `The plan has more than ${count(MAX_PARTS, part)}; the limit is that, and ${count(MAX_TASKS, 'task')}. Split it into several runs.`,
  )

/** Counts without parsing: a value follows each opening bracket and each comma outside a string. */
export function limitValues(json: string): void {
  let values = 0
  let inString = false
  for (let at = 0; at < json.length; at++) {
    const character = json[at]
    if (character === '"') inString = !inString
    else if (inString) at += character === '\\' ? 1 : 0
    else if (character === ',' || character === '[' || character === '{') values++
    if (values > MAX_PARTS) throw tooManyParts('value')
  }
}

export function limitLines(text: string): void {
  if (text.split('\n', MAX_PARTS + 1).length > MAX_PARTS) throw tooManyParts('line')
}

export function limitTasks({ length }: readonly unknown[]): void {
  if (length > MAX_TASKS) throw new InputError(tooManyTasks(length))
}

/** Some boxes turn out to be headings or examples, so a list is refused unparsed only far past the limit. */
export function limitBoxes(boxes: readonly unknown[]): void {
  if (boxes.length > 5 * MAX_TASKS) limitTasks(boxes)
}

/** Joins the paragraphs of each task's description. A heading is repeated in every task under it, so their total is limited too. */
export function describer(): (paragraphs: string[]) => string {
  let total = 0
  return (paragraphs) => {
    for (const { length } of paragraphs) total += length
    if (total > MAX_PLAN_BYTES) {
      throw tooLarge('plan, with each heading repeated in its tasks,', MAX_PLAN_BYTES)
    }
    return paragraphs.filter(Boolean).join('\n\n')
  }
}
