import { createReadStream, statSync } from 'node:fs'
import type { Readable } from 'node:stream'
import { InputError } from '../../shared/input-error.ts'
import { specFromIssue } from '../planning/github-issue.ts'
import { MEGABYTE } from '../planning/read-input.ts'
import { specFromFile, specFromText } from '../planning/spec.ts'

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
  return isSentence || words.length === 0 ? specFromText(spec) : specFromFile(spec)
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
    // It is refused below, and the stream might never end.
    if (size > MEGABYTE) break
  }
  const text = Buffer.concat(chunks).toString()
  if (text.includes('\0')) throw new InputError('The spec is not text. Pipe it in as UTF-8.')
  return specFromText(text)
}
