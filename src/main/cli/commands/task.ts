import type { Command } from 'commander'
import { InputError } from '../../../shared/input-error.ts'
import { prefixesToAllow } from '../../../shared/prefixes-to-allow.ts'
import type { TaskView } from '../../../shared/views/task.ts'
import type { App } from '../../app/app.ts'
import { hintWord } from '../../process/shell-word.ts'
import { act, tell } from '../act.ts'
import { findTask } from '../find-task.ts'
import { agentName, noWaitOption } from '../options.ts'
import type { Terminal } from '../terminal.ts'

interface Options {
  wait: boolean
}

type Change = (app: App, ids: { runId: string; taskId: string }, task: TaskView) => Promise<void>

export function addTaskCommands(program: Command, terminal: Terminal): void {
  const following = (usage: string, description: string): Command =>
    program.command(usage).description(description).addOption(noWaitOption())
  const onTask = (prefix: string, name: string, options: Options, change: Change): Promise<void> =>
    act(terminal, prefix, options, ({ app }, run) => {
      const task = findTask(run, name)
      return change(app, { runId: run.id, taskId: task.id }, task)
    })

  following(
    'answer <RUN> <TASK> <TEXT...>',
    "answer an agent's question, or send it a note",
  ).action((prefix: string, name: string, words: string[], options: Options) =>
    onTask(prefix, name, options, (app, ids) => {
      const text = words.join(' ')
      if (text.trim() === '') throw new InputError('The answer is empty.')
      return app.call('task.note', { ...ids, text })
    }),
  )

  following(
    'allow <RUN> [TASK] [PREFIX...]',
    'allow what its agent asks or was denied, or these, for the run',
  )
    .option('--once', 'allow only what it asks for now')
    .addHelpText(
      'after',
      '\nwrite:PATH and host:NAME open the sandbox. With no task, it is opened to what it\nblocked on the base commit.',
    )
    .action(
      (
        prefix: string,
        name: string | undefined,
        given: string[],
        options: Options & { once?: boolean },
      ) =>
        name === undefined
          ? act(terminal, prefix, options, ({ app }, run) =>
              app.call('run.allowBlocked', { runId: run.id }),
            )
          : onTask(prefix, name, options, async (app, ids, { denials, hold }) => {
              const { once } = options
              const request = hold?.request
              if (request || once) {
                const commands = once || given.length > 0 ? given : (request?.prefixes ?? [])
                return app.call('task.allow', { ...ids, commands, once, requestId: request?.id })
              }
              const commands = given.length > 0 ? given : prefixesToAllow(denials)
              if (commands.length === 0)
                throw new InputError(`${ids.taskId} was denied no command. Name the ones to allow.`)
              await app.call('task.allow', { ...ids, commands })
            }),
    )

  following('deny <RUN> <TASK>', 'refuse what its agent asks for').action(
    (prefix: string, name: string, options: Options) =>
      onTask(prefix, name, options, (app, ids, { hold }) =>
        app.call('task.deny', { ...ids, requestId: hold?.request?.id }),
      ),
  )

  following('retry <RUN> <TASK>', 'try a task again')
    .option('--note <TEXT>', 'what its agent should know')
    .option('--agent <PROVIDER[:MODEL]>', 'give it to another agent', agentName)
    .action((prefix: string, name: string, options: Options & { note?: string; agent?: string }) =>
      onTask(prefix, name, options, (app, ids) =>
        app.call('task.retry', { ...ids, note: options.note, agent: options.agent }),
      ),
    )

  const plain = [
    ['accept', 'task.accept', 'let a held task through as it is'],
    ['skip', 'task.skip', 'go on without a task'],
    ['hand-back', 'task.handBack', 'return a task that you took over'],
  ] as const
  for (const [word, call, description] of plain) {
    following(`${word} <RUN> <TASK>`, description).action(
      (prefix: string, name: string, options: Options) =>
        onTask(prefix, name, options, (app, ids) => app.call(call, ids)),
    )
  }

  program
    .command('take-over <RUN> <TASK>')
    .description("stop a task's agent, and work in its worktree yourself")
    .action((prefix: string, name: string) =>
      tell(terminal, prefix, async ({ app }, run) => {
        const place = { runId: run.id, taskId: findTask(run, name).id }
        await app.call('task.takeOver', place)
        const { worktree } = await app.call('task.get', place)
        const [session] =
          findTask(await app.call('run.get', { runId: run.id }), name).hold?.items ?? []
        return [
          `It is yours, in ${worktree}.`,
          session && `To go on in its session: ${session}`,
          `When you are done: downbeat hand-back ${run.id} ${hintWord(place.taskId)}`,
        ]
          .filter(Boolean)
          .join('\n')
      }),
    )

  program
    .command('stop <RUN> <TASK>')
    .description("stop a task's agent, and hold the task")
    .action((prefix: string, name: string) =>
      tell(terminal, prefix, async ({ app }, run) => {
        const { id } = findTask(run, name)
        await app.call('task.stop', { runId: run.id, taskId: id })
        return `Stopped ${id}; its work is kept. To go on: downbeat retry ${run.id} ${hintWord(id)}`
      }),
    )
}
