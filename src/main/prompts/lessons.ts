import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { readText } from './read-text.ts'

export interface LessonOptions {
  /** The most characters of lessons to return. 8,000 by default. */
  maxChars?: number
}

export interface Lessons {
  /** Markdown for a prompt, or '' when no lesson applies. */
  text: string
  /** The files in `text`, best match first. */
  used: string[]
  /** Files that apply but did not fit. */
  omitted: string[]
}

/**
 * Chooses the Markdown files of a folder that bear on `topic`. A lesson with `keywords` in its
 * front matter applies when the topic holds one of them; a lesson without any always applies.
 * Lessons are taken whole, those with most matches first. A missing folder has none.
 */
export function loadLessons(dir: string, topic: string, options: LessonOptions = {}): Lessons {
  const { maxChars = 8000 } = options
  const lessons: Lessons = { text: '', used: [], omitted: [] }
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return lessons

  const folded = fold(topic)
  const applicable = readdirSync(dir, { withFileTypes: true })
    // A link could lead out of the repository, and lessons are sent to a model.
    .filter((entry) => entry.isFile() && /\.(md|markdown)$/i.test(entry.name))
    .map(({ name }) => {
      const { keywords, body } = parseLesson(readText(join(dir, name)) ?? '')
      const matches = keywords.filter((keyword) => mentions(folded, keyword)).length
      return { name, body, matches, applies: body !== '' && (matches > 0 || !keywords.length) }
    })
    .filter((lesson) => lesson.applies)
    .toSorted((a, b) => b.matches - a.matches || (a.name < b.name ? -1 : 1))

  for (const { name, body } of applicable) {
    const text = `${lessons.text}${lessons.text && '\n\n'}### ${name}\n\n${body}`
    if (text.length > maxChars) lessons.omitted.push(name)
    else {
      lessons.text = text
      lessons.used.push(name)
    }
  }
  return lessons
}

const fold = (text: string): string => text.normalize('NFKC').toLowerCase()

function parseLesson(text: string): { keywords: string[]; body: string } {
  const [whole = '', front = ''] = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s.exec(text) ?? []
  // The list runs on over indented, dashed and blank lines, which covers both YAML styles.
  const list = /^keywords[ \t]*:(.*(?:\n(?:[ \t-].*)?$)*)/im.exec(front)?.[1] ?? ''
  const keywords = list
    .split(/[,，、\n]/)
    .map((keyword) => fold(keyword.replace(/^[\s["'-]+|[\s\]"']+$/g, '')))
    .filter(Boolean)
  return { keywords, body: text.slice(whole.length).trim() }
}

/** A keyword must start a word, so `test` finds `tests` but not `latest`. */
function mentions(topic: string, keyword: string): boolean {
  // Scripts such as Chinese put no space between words.
  const spaced = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u
  if (!spaced.test(keyword.charAt(0))) return topic.includes(keyword)
  for (let at = topic.indexOf(keyword); at >= 0; at = topic.indexOf(keyword, at + 1)) {
    if (!spaced.test(topic.charAt(at - 1))) return true
  }
  return false
}
