import { z } from 'zod'
import { jobFile } from '../../process/job-files.ts'
import { linesAfter } from '../../process/lines.ts'
import { parseJson } from '../../process/parse-json.ts'
import { hintWord } from '../../process/shell-word.ts'
import { readCallRecord } from './call-files.ts'
import { providers } from '../registry.ts'

export const isSessionId = (id: string): boolean => z.guid().safeParse(id).success

/** The session of a call, from its first line onward and from any process. */
export async function readSessionId(dir: string): Promise<string | null> {
  const record = readCallRecord(dir)
  if (!record) return null
  const reader = providers.get(record.provider).createReader()
  for await (const lines of linesAfter(jobFile(dir, 'output'), 0, false)) {
    for (const line of lines) {
      reader.read(parseJson(line.text))
      if (reader.seen.sessionId) return reader.seen.sessionId
    }
  }
  return record.resume ?? null
}

/** What a person types to go on with a session: for a POSIX shell, or PowerShell on Windows. */
export function resumeCommand(
  { provider, sessionId, cwd }: { provider: string; sessionId: string; cwd: string },
  platform: NodeJS.Platform = process.platform,
): string {
  const quote = (word: string): string => hintWord(word, platform)
  const command = [provider, ...providers.get(provider).resumeArgs(sessionId)].map(quote).join(' ')
  return platform === 'win32'
    ? `Set-Location -LiteralPath ${quote(cwd)}; ${command}`
    : `cd ${quote(cwd)} && ${command}`
}
