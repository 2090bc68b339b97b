import type { Command } from 'commander'
import { InputError } from '../../../shared/input-error.ts'
import type { RunView } from '../../../shared/views/run.ts'
import { EXIT } from '../exit-codes.ts'
import { act, tell } from '../act.ts'
import { noWaitOption } from '../options.ts'
import { runJson } from '../run-json.ts'
import { type Session, withApp, withRun } from '../session.ts'
import { inQueueOrder, showQueue } from '../show/queue.ts'
import type { Terminal } from '../terminal.ts'

interface Options {
  /** False after `--no-after`, and likewise `at`. */
  after?: string | false
  at?: string | false
  now?: boolean
  up?: boolean
  down?: boolean
  wait: boolean
}

const examples = `
Examples:
  downbeat queue                         show the queue
  downbeat queue RUN --after OTHER --at 22:00
  downbeat queue RUN --up`

export function addQueueCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('queue [RUN]')
    .description('show the runs that wait for their start, or change when one starts')
  const option = command.createOption.bind(command)
  command
    .option('--after <RUN>', "start from that run's branch once it is done")
    .option('--no-after', 'follow no run')
    .option('--at <TIME>', 'start then: "18:00", "tomorrow 6am", "in 2 hours"')
    .option('--no-at', 'wait for no time')
    .addOption(option('--now', 'stop waiting, and work on it').conflicts(['after', 'at']))
    .addOption(
      option('--up', 'change places with the run above').conflicts(['after', 'at', 'now', 'down']),
    )
    .addOption(
      option('--down', 'change places with the run below').conflicts(['after', 'at', 'now']),
    )
    .addOption(noWaitOption())
    .addHelpText('after', examples)
    .action((prefix: string | undefined, options: Options) => queue(terminal, prefix, options))
}

function queue(terminal: Terminal, prefix: string | undefined, options: Options): Promise<void> {
  const { after, at, now, up, down } = options
  const changes = [after, at, now, up, down].some((given) => given !== undefined)
  if (prefix === undefined) {
    if (changes) throw new InputError('Name the run to change: downbeat queue RUN …')
    return withApp(terminal, printQueue)
  }
  if (!changes) throw new InputError('Give --after, --at, --now, --up or --down.')
  if (now)
    return act(terminal, prefix, options, ({ app }, { id }) =>
      app.call('run.startNow', { runId: id }),
    )
  if (up || down)
    return withRun(terminal, prefix, async (session, { id }) => {
      await session.app.call('queue.move', { runId: id, by: up ? -1 : 1 })
      return printQueue(session)
    })
  return tell(terminal, prefix, async ({ app }, { id: runId }) => {
    const found = typeof after === 'string' && (await app.call('run.find', { prefix: after }))
    await app.call('run.queue', {
      runId,
      after: found ? found.runId : after === false ? null : undefined,
      at: at === false ? null : at,
    })
    const run = await app.call('run.get', { runId })
    const said = run.notices.find(({ id }) => id === 'queued')?.title ?? `${run.headline}.`
    return `${said}\n${whatItTakes(run)}`
  })
}

/** Whoever is told only when the run starts would find in the morning that it never did. */
function whatItTakes({ id, status, offers, queued }: RunView): string {
  if (status === 'review') return `Its plan must be approved first: downbeat approve ${id}`
  if (status === 'paused' && offers.includes('resume'))
    return `It is paused, and starts only once it is resumed: downbeat resume ${id}`
  if (queued?.outlook === 'held')
    return `It cannot start by itself. To see why: downbeat status ${id}`
  return 'If the console is closed, leave this running: downbeat resume --all'
}

async function printQueue({ app, terminal }: Session): Promise<number> {
  const queued = inQueueOrder((await app.call('overview', {})).runs)
  terminal.result(
    await Promise.all(queued.map(({ id }) => runJson(app, id))),
    queued.length > 0
      ? showQueue(queued, Date.now())
      : [
          'No run waits for its start. Queue one with "downbeat run SPEC --after RUN" or "--at TIME".',
        ],
  )
  return EXIT.done
}
