import type { ZodError } from 'zod'
import { messageOf } from '../../shared/message-of.ts'

/** Progress could not be recorded. The run is where its last record left it, and can be resumed. */
export class DurableWriteError extends Error {
  override name = 'DurableWriteError'

  constructor(cause: unknown) {
    super(
      `Progress could not be saved (${messageOf(cause)}). Nothing recorded is lost: ` +
        'check that the disk has space and is writable, then resume the run.',
      { cause },
    )
  }
}

/** The run was started by a machine of another shape, and no upgrade says what its state is now. */
export class StructureChangedError extends Error {
  override name = 'StructureChangedError'
}

/** The `reason` of a node's AbortSignal. Only `cancelled` asks that outside work be stopped too. */
export class RunInterrupted extends Error {
  override name = 'RunInterrupted'
  readonly why: 'cancelled' | 'abandoned' | 'superseded'

  constructor(why: RunInterrupted['why']) {
    super(`The run was ${why}.`)
    this.why = why
  }
}

const STORAGE_FAULT = /^(ENOSPC|EDQUOT|EROFS|SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN))/

/** A fault of the disk says nothing about the work, so it must never fail a run. */
export const isStorageFault = (error: unknown): boolean =>
  error instanceof Error && 'code' in error && STORAGE_FAULT.test(String(error.code))

export const describeIssues = (error: ZodError): string =>
  error.issues
    .map(({ path, message }) => (path.length > 0 ? `"${path.join('.')}": ${message}` : message))
    .join('; ')
