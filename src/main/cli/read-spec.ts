import { createReadStream, statSync } from 'node:fs'
import type { Readable } from 'node:stream'
import { InputError } from '../../shared/input-error.ts'
import { specFromIssue } from '../planning/github-issue.ts'
import { inputText, MEGABYTE, tooLarge } from '../planning/read-input.ts'
import { specFromFile, specFromText } from '../planning/spec.ts'
import { shellWord } from '../process/shell-word.ts'

const issue = /^(https:\/\/\S+\/issues\/\d+\S*|([\w.-]+\/[\w.-]+)?#\d+)$/
const path = /^([./~\\]|\w:)|\.(md|markdown|txt)$/i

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
  if (stats === undefined && issue.test(spec)) return specFromIssue(spec, repo, process.env)
  // A mistyped file name must be an error, never a spec that agents set to work on.
  const isSentence = stats === undefined && words.length >= 3 && !path.test(spec)
  if (isSentence || words.length === 0) return specFromText(spec)
  if (stats === undefined && words.length > 1) {
    throw new InputError(
      `There is no file at ${spec}. If those words are the spec itself, pipe them in: echo ${shellWord(spec)} | downbeat run -`,
    )
  }
  return specFromFile(spec)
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
