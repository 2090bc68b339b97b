import { useRef, useState, type ReactNode } from 'react'
import type { ChangedFile, DiffScope } from '../../shared/views/changes.ts'
import type { RunView } from '../../shared/views/run.ts'
import { count } from '../../shared/wording.ts'
import { TourBar } from '../report/tour-bar.tsx'
import { endTour, useTour } from '../report/tour.ts'
import { useDraft } from '../state/use-draft.ts'
import { LineCounts } from '../ui/line-counts.tsx'
import { Segmented } from '../ui/segmented.tsx'
import { Split } from '../ui/split.tsx'
import { Empty, ErrorState, Loading } from '../ui/states.tsx'
import { BranchNote } from './branch-note.tsx'
import { DiffSearch } from './diff-search.tsx'
import { DiffView, type Layout } from './diff-view.tsx'
import type { Target } from './use-navigation.ts'
import { FileTree } from './file-tree.tsx'
import { ReviewPanel } from './review-panel.tsx'
import { ScopeSelect, useScope, WHOLE_RUN } from './scope.tsx'
import { useBranch } from './use-branch.ts'
import { useComments } from './use-comments.ts'
import { useFiles } from './use-files.ts'
import { useViewed } from './use-viewed.ts'

const LAYOUTS = [
  { value: 'unified', label: 'Unified' },
  { value: 'split', label: 'Split' },
] as const

const NOTHING: Record<DiffScope['kind'], string> = {
  run: 'A task’s changes appear here when it lands on the run’s branch.',
  wave: 'No task of this wave has landed a change.',
  task: 'This task has not changed a file.',
  commit: 'This commit changes no file.',
  against: 'The two branches hold the same files.',
}

const KEYS = { 'j k': 'line', 'n p': 'file', c: 'comment', v: 'viewed', o: 'open', '/': 'search' }

export function ChangesTab({ run }: { run: RunView }): ReactNode {
  const tour = useTour()
  const branch = useBranch(run)
  const [chosenScope, setScope] = useScope(run, branch?.commits)
  // The report's lines are those of the branch's tip.
  const scope = tour ? WHOLE_RUN : chosenScope
  const [layout, setLayout] = useDraft<Layout>(null, 'changes.layout', 'unified')
  const { data: files, error, refetch } = useFiles(run, scope, branch?.tip)
  const comments = useComments(run, scope, files)
  const view = useRef<{ focus: () => void }>(null)
  const [target, setTarget] = useState<Target | null>(null)
  const [current, setCurrent] = useState<string | null>(null)

  const [visited, setVisited] = useState<typeof tour>(null)
  const spot = tour?.stops[tour.at]?.spot
  if (spot && visited !== tour) {
    setVisited(tour)
    goTo({ path: spot.path, line: spot.line ?? undefined })
  }

  function goTo(next: Target): void {
    setTarget(next)
    setCurrent(next.path)
  }

  function choose(next: DiffScope): void {
    endTour()
    setScope(next)
    setTarget(null)
    setCurrent(null)
  }

  /** A comment may name a file that the chosen task or wave did not write. */
  function show(place: Target): void {
    if (!files?.some(({ path }) => path === place.path)) setScope(WHOLE_RUN)
    goTo({ ...place })
  }

  const tree = files && (
    <FileTree
      runId={run.id}
      files={files}
      comments={comments}
      current={current ?? files[0]?.path ?? null}
      onCurrent={(path) => goTo({ path })}
    />
  )
  return (
    <Split
      id="changes"
      label="review panel"
      side="right"
      width={344}
      min={300}
      pane={<ReviewPanel run={run} comments={comments} tree={tree} onShow={show} />}
    >
      <div className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 px-5 py-3">
        <ScopeSelect run={run} commits={branch?.commits ?? []} scope={scope} onChange={choose} />
        <Totals runId={run.id} files={files ?? []} />
        {files && files.length > 0 && (
          <DiffSearch
            key={JSON.stringify(scope)}
            runId={run.id}
            scope={scope}
            files={files}
            onMatch={goTo}
            onLeave={() => view.current?.focus()}
          />
        )}
        <Segmented label="Layout" options={LAYOUTS} value={layout} onChange={setLayout} />
      </div>
      {branch && scope.kind === 'run' && (
        <BranchNote
          name={run.branch}
          branch={branch}
          onShow={(commit) => choose({ kind: 'commit', commit })}
        />
      )}
      {tour && <TourBar tour={tour} />}
      {error ? (
        <ErrorState message={error} onRetry={refetch} />
      ) : !files ? (
        <Loading />
      ) : files.length === 0 ? (
        <Empty title="No changes">{NOTHING[scope.kind]}</Empty>
      ) : (
        <>
          <DiffView
            key={JSON.stringify(scope)}
            ref={view}
            run={run}
            scope={scope}
            files={files}
            comments={comments}
            layout={layout}
            target={target}
            onTarget={goTo}
            onFile={setCurrent}
          />
          <p className="flex h-7 shrink-0 flex-wrap gap-x-3 overflow-hidden border-t px-5 text-xs leading-7 text-dim">
            <span className="mr-auto">Click a line number to comment</span>
            {Object.entries(KEYS).map(([keys, does]) => (
              <span key={keys}>
                <kbd className="font-mono text-text">{keys}</kbd> {does}
              </span>
            ))}
          </p>
        </>
      )}
    </Split>
  )
}

function Totals({ runId, files }: { runId: string; files: ChangedFile[] }): ReactNode {
  const viewed = files.filter(useViewed(runId).has).length
  const sum = (field: 'added' | 'removed'): number =>
    files.reduce((total, file) => total + file[field], 0)
  return (
    <p className="flex min-w-20 flex-1 flex-wrap items-center gap-x-2.5 leading-4 text-dim">
      {files.length > 0 && (
        <span>
          {viewed > 0
            ? `${viewed} of ${count(files.length, 'file')} viewed`
            : count(files.length, 'file')}
        </span>
      )}
      <LineCounts added={sum('added')} removed={sum('removed')} />
    </p>
  )
}
