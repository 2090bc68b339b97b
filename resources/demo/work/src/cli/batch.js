import { readFile } from 'node:fs/promises'
import { parseBatchFile } from '../batch/parse-file.js'

export async function batch(client, file) {
  if (!file) throw new Error('Name the file that holds the operations: batch FILE')
  const { length } = await client.batch(parseBatchFile(await readFile(file, 'utf8')))
  return `Applied ${length} ${length === 1 ? 'operation' : 'operations'}.`
}
