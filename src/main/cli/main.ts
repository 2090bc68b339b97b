import { CommanderError } from 'commander'
import { InputError } from '../../shared/input-error.ts'
import { EXIT } from './exit-codes.ts'
import { importHint } from './import-hint.ts'
import { openConsole } from './open-console.ts'
import { buildProgram } from './program.ts'
import { paragraph, styled } from './show/text.ts'
import { Terminal } from './terminal.ts'

const args = process.argv.slice(2)
// Known before parsing, so that a usage error is reported in JSON too.
const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
const terminal = new Terminal({ json: flags.includes('--json') })
const program = buildProgram(terminal)

/** The options are listed in each command's own help. */
function helpFor(words: string[]): string {
  const name = words.find((word) => !word.startsWith('-'))
  return program.commands.some((command) => command.name() === name) ? `help ${name}` : '--help'
}

function report(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done
  if (error instanceof CommanderError && error.code === 'commander.help') {
    return report(new InputError('Name one of the commands above.'))
  }
  const isBadInput = error instanceof InputError || error instanceof CommanderError
  const message =
    error instanceof Error
      ? error.message.replace(/^error: /, '') + importHint(error)
      : String(error)
  const [first = '', ...rest] = paragraph(message)
  const detail =
    !isBadInput && error instanceof Error && process.env.DOWNBEAT_DEBUG ? error.stack : ''
  const usage = error instanceof CommanderError ? [`See "downbeat ${helpFor(flags)}".`] : []
  terminal.note([
    [styled('red', 'downbeat: '), ...[first].flat()],
    ...rest,
    ...usage,
    ...paragraph(detail ?? ''),
  ])
  terminal.result({ error: message }, [])
  return isBadInput ? EXIT.badInput : EXIT.failed
}

try {
  if (args.length === 0) process.exitCode = await openConsole()
  else await program.parseAsync(args, { from: 'user' })
} catch (error) {
  process.exitCode = report(error)
}
