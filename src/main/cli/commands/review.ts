import { type Command, Option } from 'commander'
import { applySplit } from '../../../shared/forecast/split.ts'
import { InputError } from '../../../shared/input-error.ts'
import type { Constraint } from '../../../shared/plan/constraints.ts'
import { planToMarkdown } from '../../../shared/plan/export.ts'
import type { Plan } from '../../../shared/plan/schema.ts'
import { DEFAULT_AGENTS, scorePlan } from '../../../shared/plan/score.ts'
import type { ReviewAnswer } from '../../../shared/views/review.ts'
import type { RunView } from '../../../shared/views/run.ts'
import { act } from '../act.ts'
import { EXIT } from '../exit-codes.ts'
import {
  answersTo,
  changedConstraints,
  type ConstraintOptions,
  type NumberedAnswer,
  numberedAnswers,
} from '../feedback.ts'
import { follow } from '../follow.ts'
import { forecastAtReview } from '../forecast.ts'
import { agentsOption, noWaitOption, versionOption, wholeNumber } from '../options.ts'
import { confirm, filesFor, versionOf } from '../report.ts'
import { withRun, type Session } from '../session.ts'
import { constraintsOf, showAssumptions, showPlan } from '../show/plan.ts'
import { showScore, showWaves } from '../show/score.ts'
import { styled } from '../show/text.ts'
import type { Terminal } from '../terminal.ts'

interface Options {
  planVersion?: number
  wait: boolean
}

interface RefineOptions extends Options, ConstraintOptions {
  answer?: NumberedAnswer[]
  stop?: boolean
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
      withRun(terminal, prefix, async (session, run) => {
        const view = await session.app.call('run.plan', { runId: run.id })
        const version = versionOf(view, options.planVersion)
        if (options.markdown) terminal.document(version.plan, planToMarkdown(version.plan))
        else
          terminal.result(
            version.plan,
            showPlan(view, version, run, await filesFor(session, run, view)),
          )
        return EXIT.done
      }),
    )

  program
    .command('approve <RUN>')
    .description('carry out the plan')
    .addOption(versionOption('approve an earlier version, or with --plan your edit of it'))
    .option('--plan <FILE>', 'approve this edited plan instead')
    .addOption(noWaitOption())
    .action(async (prefix: string, options: Options & { plan?: string }) => {
      const { plan, assumptions = [] } =
        options.plan === undefined ? {} : (await importer()).importPlan(options.plan)
      terminal.note(showAssumptions(assumptions).slice(1))
      await act(terminal, prefix, options, (session, run) =>
        approve(session, run, { plan, version: options.planVersion }),
      )
    })

  program
    .command('refine <RUN> [CONSTRAINT...]')
    .description('send the plan back with constraints, each in quotes, or answers')
    .option('--answer <N=TEXT>', 'answer question N; may be repeated', numberedAnswers)
    .option('--task <ID>', 'the constraints are for this task alone')
    .addOption(versionOption('start from an earlier version'))
    .addOption(
      new Option('--stop', 'give up the refinement under way, and go back to review').conflicts([
        'answer',
        'task',
        'planVersion',
      ]),
    )
    .addOption(noWaitOption())
    .addHelpText(
      'after',
      '\nExamples:\n  downbeat refine RUN "do not touch src/db" "keep the old route working"\n  downbeat refine RUN --answer 1="500 operations"',
    )
    .action((prefix: string, texts: string[], options: RefineOptions) =>
      act(terminal, prefix, options, async (session, run) => {
        if (options.stop) {
          if (texts.length > 0) throw new InputError('--stop takes no constraint.')
          await session.app.call('run.stopRefining', { runId: run.id })
          return
        }
        const { plan, ...which } = await withConstraints(session, run, texts, options)
        const answers = answersTo(plan, options.answer)
        await answer(session, run, { action: 'refine', ...which, answers })
      }),
    )

  program
    .command('constrain <RUN> [CONSTRAINT...]')
    .description('add, move or drop a constraint without refining the plan')
    .option('--task <ID>', 'what is added or moved is for this task alone')
    .option('--move <N>', 'give constraint N to --task, or else to every task', wholeNumber(9999))
    .option('--drop <N>', 'remove constraint N', wholeNumber(9999))
    .addOption(versionOption('go back to an earlier version'))
    .addOption(noWaitOption())
    .action((prefix: string, texts: string[], options: Options & ConstraintOptions) =>
      act(terminal, prefix, options, async (session, run) => {
        if (texts.length === 0 && !options.move && !options.drop)
          throw new InputError('Give a constraint, --move or --drop.')
        const { version, constraints } = await withConstraints(session, run, texts, options)
        await answer(session, run, { action: 'edit', version, constraints })
      }),
    )

  program
    .command('split <RUN>')
    .description('share the tasks between Claude and Codex as the forecast offers')
    .addOption(noWaitOption())
    .action((prefix: string, options: Options) =>
      act(terminal, prefix, options, async (session, run) => {
        requireReview(run)
        const offer = await forecastAtReview(session.app, run)
        if (!offer?.split)
          throw new InputError(
            'No split is known to end clearly sooner. One is offered only with history on both CLIs.',
          )
        await answer(session, run, { action: 'edit', plan: applySplit(offer.plan, offer.split) })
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
          ...showAssumptions(assumptions),
          ...showWaves(plan, score),
          ...showScore(score),
        ])
      },
    )
}

/** The version that a command is about, and the constraints as the command leaves them. */
async function withConstraints(
  { app }: Session,
  run: RunView,
  texts: string[],
  options: ConstraintOptions & Pick<Options, 'planVersion'>,
): Promise<{ plan: Plan; version: number; constraints: Constraint[] }> {
  requireReview(run)
  const view = await app.call('run.plan', { runId: run.id })
  const { plan, number } = versionOf(view, options.planVersion)
  const files = await app.call('run.files', { runId: run.id })
  const constraints = changedConstraints(
    constraintsOf(view, plan, run),
    plan,
    files,
    texts,
    options,
  )
  return { plan, version: number, constraints }
}

export function approve(
  session: Session,
  run: RunView,
  which: { plan?: Plan; version?: number } = {},
): Promise<void> {
  return answer(session, run, { action: 'approve', ...which })
}

function requireReview({ id, reviewId, status }: RunView): string {
  if (reviewId !== null) return reviewId
  throw new InputError(
    `${id} is not waiting for a review: its status is ${status}. See "downbeat status ${id}".`,
  )
}

async function answer({ app }: Session, run: RunView, answer: ReviewAnswer): Promise<void> {
  await app.call('run.review', { runId: run.id, reviewId: requireReview(run), answer })
}
