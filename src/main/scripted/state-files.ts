import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { errorCode } from '../process/error-code.ts'
import { replaceFile } from '../process/job-files.ts'

/** Readers see the old value or the new one, even if this process is killed in between. */
export function replaceJson(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true })
  replaceFile(file, JSON.stringify(value))
}

/** For files that `replaceJson` wrote, whose shape is therefore known. */
export function readJson<Value>(file: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8'))
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined
    throw error
  }
}

/** Counts from 1. Creating a file is atomic, so parallel agents never draw the same number. */
export function drawNumber(folder: string): number {
  mkdirSync(folder, { recursive: true })
  for (let number = 1; ; number++) {
    try {
      writeFileSync(join(folder, String(number)), '', { flag: 'wx' })
      return number
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error
    }
  }
}
