import { readFileSync } from 'node:fs'
import { Command } from 'commander'
import { z } from 'zod'
import { addAgainCommand } from './commands/again.ts'
import { addDeliveryCommands } from './commands/deliver.ts'
import { addDemoCommand } from './commands/demo.ts'
import { addForkCommands } from './commands/fork.ts'
import { addQueryCommands } from './commands/query.ts'
import { addQueueCommand } from './commands/queue.ts'
import { addReportCommands } from './commands/report.ts'
import { addRequestCommands } from './commands/request.ts'
import { addReviewCommands } from './commands/review.ts'
import { addRunCommand } from './commands/run.ts'
import { addSetUpCommands } from './commands/set-up.ts'
import { addSteeringCommands } from './commands/steer.ts'
import { addTaskCommands } from './commands/task.ts'
import { addUndoCommand } from './commands/undo.ts'
import { addWorkerCommand } from './commands/worker.ts'
import type { Terminal } from './terminal.ts'

const epilogue = `
With no command, the console opens. RUN is a run's id, or enough of its start.

Examples:
  downbeat demo --headless               watch a whole run; needs no account
  downbeat run spec.md                   plan, then stop for your review
  downbeat refine RUN "do not touch src/db"
  downbeat approve RUN                   carry out the plan
  downbeat report RUN                    see what to read before merging
  downbeat merge RUN                     bring the tested branch into yours

Exit codes: 0 done, 1 failed or partial, 2 bad input, 3 needs a person.`

export function buildProgram(terminal: Terminal): Command {
  const manifest = readFileSync(new URL('../../../package.json', import.meta.url), 'utf8')
  const { version } = z.object({ version: z.string() }).parse(JSON.parse(manifest))
  const program = new Command('downbeat')
    .description('Give it a spec, review one plan, come back to one tested branch.')
    .version(version, '-V, --version', 'print the version')
    .option('--json', 'print one JSON value on stdout')
    .addHelpText('after', epilogue)
    .configureHelp({ showGlobalOptions: true, subcommandTerm })
    // Usage errors are thrown, and reported like any other bad input.
    .configureOutput({ outputError: () => {} })
    .exitOverride()

  addRunCommand(program.commandsGroup('Start:'), terminal)
  addAgainCommand(program, terminal)
  addForkCommands(program, terminal)
  addDemoCommand(program, terminal)
  addReviewCommands(program.commandsGroup('Review a plan:'), terminal)
  addQueryCommands(program.commandsGroup('Look:'), terminal)
  addSteeringCommands(program.commandsGroup('Steer a run:'), terminal)
  addQueueCommand(program, terminal)
  addTaskCommands(program.commandsGroup('Steer a task:'), terminal)
  addUndoCommand(program, terminal)
  addReportCommands(program.commandsGroup('Finish:'), terminal)
  addRequestCommands(program, terminal)
  addDeliveryCommands(program, terminal)
  addSetUpCommands(program.commandsGroup('Set up:'), terminal)
  addWorkerCommand(program, terminal)
  return program.helpCommand('help [COMMAND]', "show a command's options")
}

function subcommandTerm(command: Command): string {
  const names = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '')
    return argument.required ? name : `[${name}]`
  })
  return [command.name(), ...names].join(' ')
}
