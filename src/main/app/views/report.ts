import type { Concern, Outcome, ReportView, Spot } from '../../../shared/views/report.ts'
import { concernsOf } from '../../delivery/report/concerns.ts'
import { readFacts } from '../../delivery/report/facts.ts'
import { fixesOf } from '../../delivery/report/fixes.ts'
import { locate, readingOf } from '../../delivery/report/locate.ts'
import { basisOf, outcomeOf } from '../../delivery/report/outcome.ts'
import { trace } from '../../delivery/report/trace.ts'
import { changedFiles } from '../../git/changed-files.ts'
import { lineFollower } from '../../git/follow-lines.ts'
import type { RunRows } from '../../runs/run-rows.ts'
import type { Tools } from '../../store/tools.ts'
import { checkPlaces } from '../../tasks/review/citations.ts'
import { whyNoFixes } from '../run-rules.ts'
import { branchRange } from './branch.ts'

/** The report as far as the rows tell it, with lines as they were cited. */
export type Assessment = Omit<ReportView, 'reading'>

type Rows = Pick<RunRows, 'run' | 'tasks'>

export function assess(tools: Tools<'store' | 'engine'>, rows: Rows): Assessment {
  const facts = readFacts(tools, rows.run)
  const traced = trace(facts)
  return {
    ...outcomeOf(facts, traced),
    concerns: concernsOf(facts, traced),
    ...traced,
    basis: basisOf(facts),
    fixes: whyNoFixes(rows) ? 0 : fixesOf(traced).length,
  }
}

export function inBrief({ verdict, headline, closing, requirements, fixes }: Assessment): Outcome {
  const brief = requirements.map(({ id, text, verdict, note }) => ({ id, text, verdict, note }))
  return { verdict, headline, closing, requirements: brief, fixes }
}

/** The whole report, with each cited line followed to the tip of the run's branch. */
export async function reportView(
  tools: Tools<'store' | 'engine'>,
  rows: Rows,
): Promise<ReportView> {
  const { repo } = rows.run
  const report = assess(tools, rows)
  const concerns = await Promise.all(report.concerns.map((each) => withQuotes(rows, each)))
  const range = await branchRange(tools.store, rows.run)
  const changed = await changedFiles(repo, range)
  const paths = new Set(changed.map(({ path }) => path))
  const follow = lineFollower(repo, range.to)
  const find = (spots: Spot[]): Promise<Spot[]> =>
    Promise.all(spots.map((spot) => locate(spot, follow, paths)))
  const found = <Item extends Pick<Concern, 'places'>>(items: Item[]): Promise<Item[]> =>
    Promise.all(items.map(async (item) => ({ ...item, places: await find(item.places) })))
  const tasks = []
  for (const task of report.tasks) {
    tasks.push({
      ...task,
      testFiles: await find(task.testFiles),
      criteria: await found(task.criteria),
      defects: await found(task.defects),
    })
  }
  return {
    ...report,
    reading: readingOf(concerns, changed),
    concerns: await found(concerns),
    requirements: await found(report.requirements),
    tasks,
  }
}

/** A defect is stored with no quote, so its line is read from the tree that was reviewed. */
async function withQuotes({ run, tasks }: Rows, concern: Concern): Promise<Concern> {
  const {
    kind,
    taskId,
    places: [spot],
  } = concern
  const tree = kind === 'defect' && tasks.find(({ task }) => task.id === taskId)?.work?.tree
  if (!tree || !spot?.line) return concern
  const [place] = await checkPlaces(run.repo, tree, [{ path: spot.path, line: spot.line }])
  return { ...concern, places: place ? [{ ...spot, ...place }] : [] }
}
