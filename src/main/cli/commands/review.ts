import type { Command } from 'commander'
import { InputError } from '../../../shared/input-error.ts'
import { parseConstraint } from '../../../shared/plan/constraints.ts'
import { planToMarkdown } from '../../../shared/plan/export.ts'
import type { Plan } from '../../../shared/plan/schema.ts'
import { DEFAULT_AGENTS, scorePlan } from '../../../shared/plan/score.ts'
import type { ReviewAnswer } from '../../../shared/views/review.ts'
import type { RunView } from '../../../shared/views/run.ts'
import { act } from '../act.ts'
import { EXIT } from '../exit-codes.ts'
import { follow } from '../follow.ts'
import { agentsOption, noWaitOption, versionOption } from '../options.ts'
import { confirm, versionOf } from '../report.ts'
import { withRun, type Session } from '../session.ts'
import { showPlan } from '../show/plan.ts'
import { showScore, showWaves } from '../show/score.ts'
import { bullets, section, styled } from '../show/text.ts'
import type { Terminal } from '../terminal.ts'

interface Options {
  planVersion?: number
  wait: boolean
}

// Loaded when needed, since it brings a Markdown parser.
const importer = () => import('../../planning/import/import-plan.ts')

export function addReviewCommands(program: Command, terminal: Terminal): void {
  program
    .command('plan <RUN>')
    .description("show a run's plan; with --json, as a file to edit")
    .addOption(versionOption('an earlier version'))
    .option('--markdown', 'every task in full, as Markdown')
    .action((prefix: string, options: Options & { markdown?: boolean }) =>
      withRun(terminal, prefix, async ({ app }, run) => {
        const view = await app.call('run.plan', { runId: run.id })
        const version = versionOf(view, options.planVersion)
        if (options.markdown) terminal.document(version.plan, planToMarkdown(version.plan))
        else terminal.result(version.plan, showPlan(view, version, run.settings.agents))
        return EXIT.done
      }),
    )

  program
    .command('approve <RUN>')
    .description('carry out the plan')
    .addOption(versionOption('approve an earlier version').conflicts('plan'))
    .option('--plan <FILE>', 'approve this edited plan instead')
    .addOption(noWaitOption())
    .action(async (prefix: string, options: Options & { plan?: string }) => {
      const plan =
        options.plan === undefined ? undefined : (await importer()).importPlan(options.plan).plan
      await act(terminal, prefix, options, (session, run) =>
        approve(session, run, { plan, version: options.planVersion }),
      )
    })

  program
    .command('refine <RUN> <CONSTRAINT...>')
    .description('send the plan back with constraints, each in quotes')
    .addOption(versionOption('start from an earlier version'))
    .addOption(noWaitOption())
    .addHelpText(
      'after',
      '\nExample:\n  downbeat refine RUN "do not touch src/db" "keep the old route working"',
    )
    .action((prefix: string, texts: string[], options: Options) =>
      act(terminal, prefix, options, async (session, run) => {
        if (texts.some((text) => text.trim() === '')) throw new InputError('A constraint is empty.')
        // Single words are one sentence that was typed without quotes.
        const sentences = texts.some((text) => /\s/.test(text)) ? texts : [texts.join(' ')]
        const { constraints: earlier } = await session.app.call('run.plan', { runId: run.id })
        const added = sentences
          .map((text) => parseConstraint(text))
          .filter(({ text }) => !earlier.some((old) => old.text === text))
        await answer(session, run, {
          action: 'refine',
          version: options.planVersion,
          constraints: [...earlier, ...added],
        })
      }),
    )

  program
    .command('reject <RUN>')
    .description('drop the plan; after a re-plan, keep the earlier one')
    .action((prefix: string) =>
      withRun(terminal, prefix, async (session, run) => {
        if (run.offers.includes('keepPlan')) {
          await session.app.call('run.keepPlan', { runId: run.id })
          // Tasks that go on may take hours, and this command does not work on a run.
          if (run.tasks.every(({ status }) => ['landed', 'failed', 'skipped'].includes(status)))
            await follow(session, run)
          await confirm(
            session,
            run.id,
            `${run.id} keeps its earlier plan. To go on, or watch it: downbeat resume ${run.id}`,
          )
          return EXIT.done
        }
        await answer(session, run, { action: 'reject' })
        await follow(session, run)
        await confirm(session, run.id, `The plan of ${run.id} was rejected.`)
        return EXIT.done
      }),
    )

  program
    .command('score <PLAN>')
    .description("validate a plan's file and explain its parallelism")
    .addOption(agentsOption('the agents to score it for').default(DEFAULT_AGENTS))
    .option('--include-done', 'keep the tasks that are marked done')
    .option('--tag <TAG>', 'the Task Master tag')
    .action(
      async (
        file: string,
        { agents, ...how }: { agents: number; includeDone?: boolean; tag?: string },
      ) => {
        const { plan, assumptions } = (await importer()).importPlan(file, how)
        const score = scorePlan(plan, agents)
        terminal.result({ ...score, assumptions }, [
          [styled('bold', plan.title || file)],
          ...section('Assumed in reading the plan', bullets(assumptions)),
          ...showWaves(plan, score),
          ...showScore(score),
        ])
      },
    )
}

export function approve(
  session: Session,
  run: RunView,
  which: { plan?: Plan; version?: number } = {},
): Promise<void> {
  return answer(session, run, { action: 'approve', ...which })
}

async function answer({ app }: Session, run: RunView, answer: ReviewAnswer): Promise<void> {
  if (run.reviewId === null) {
    throw new InputError(
      `${run.id} is not waiting for a review: its status is ${run.status}. See "downbeat status ${run.id}".`,
    )
  }
  await app.call('run.review', { runId: run.id, reviewId: run.reviewId, answer })
}
