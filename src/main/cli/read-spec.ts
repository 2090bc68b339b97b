import { createReadStream, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { Readable } from 'node:stream'
import { InputError } from '../../shared/input-error.ts'
import { specFromIssue } from '../planning/github-issue.ts'
import { inputText, MEGABYTE, tooLarge } from '../planning/read-input.ts'
import { specFromFile, specFromText } from '../planning/spec.ts'
import { hintWord } from '../process/shell-word.ts'

const issue = /^(https:\/\/\S+\/issues\/\d+\S*|([\w.-]+\/[\w.-]+)?#\d+)$/
const pathStart = /^([./~\\]|\w:)/
const specEnding = /\.(md|markdown|txt)$/i

/** SPEC is a file, `-` for stdin, a GitHub issue, or a sentence. */
export async function readSpec(spec: string, repo: string): Promise<string> {
  if (spec === '-') {
    if (process.stdin.isTTY)
      throw new InputError('Nothing is piped in. Pipe the spec, or name its file.')
    return readStream(process.stdin)
  }
  const words = spec.split(/\s+/).filter((word) => word !== '')
  const stats = statsOf(spec)
  if (stats?.isFIFO()) return readStream(createReadStream(spec))
  if (stats === undefined && issue.test(spec))
    return specFromIssue({ cwd: repo, env: process.env }, spec)
  // A mistyped file name must be an error, never a spec that agents set to work on.
  const isSentence = stats === undefined && words.length >= 3 && !isLikePath(words, repo)
  if (isSentence || words.length === 0) return specFromText(spec)
  if (stats === undefined && words.length > 1) {
    throw new InputError(
      `There is no file at ${spec}. If those words are the spec itself, pipe them in: echo ${hintWord(spec)} | downbeat run -`,
    )
  }
  return specFromFile(spec)
}

/** "my new spec.md" is one name, but "Fix the typo in README.md" ends in a name of its own. */
function isLikePath(words: string[], repo: string): boolean {
  const last = words.at(-1) ?? ''
  if (pathStart.test(words[0] ?? '')) return true
  if (!specEnding.test(last)) return false
  // A file that is yet to be written is known by its folder, or by capitals such as CHANGELOG's.
  const known = dirname(last) === '.' ? last : dirname(last)
  return !statsOf(resolve(repo, known)) && !/^[A-Z_]{6,}\./.test(last)
}

function statsOf(file: string): ReturnType<typeof statSync> {
  try {
    return statSync(file)
  } catch {
    // Missing, or a sentence too long to be a name.
    return undefined
  }
}

async function readStream(stream: Readable): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream) {
    chunks.push(chunk)
    size += chunk.length
    // The stream might never end.
    if (size > MEGABYTE) throw tooLarge('spec', MEGABYTE)
  }
  return specFromText(inputText(Buffer.concat(chunks), 'What is piped in', 'spec'))
}
