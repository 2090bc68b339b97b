import { hash } from 'node:crypto'
import type {
  ChangedFile,
  DiffScope,
  PatchExtent,
  PlacedComment,
} from '../../../shared/views/changes.ts'
import { changeNotes } from '../../git/change-notes.ts'
import { changedFiles } from '../../git/changed-files.ts'
import { type FilePatch, filePatch, PAGE } from '../../git/file-patch.ts'
import { lineFollower } from '../../git/follow-lines.ts'
import type { Range } from '../../git/history.ts'
import { GitError } from '../../git/run-git.ts'
import type { RunRow } from '../../store/rows/run.ts'
import { mergeOf } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import { hasLanded } from '../../tasks/state.ts'
import { pathsChanged } from '../../workspace/work.ts'
import { commitsOfNoTask } from './branch.ts'
import { diffRange, tasksIn } from './diff-range.ts'

type DiffTools = Tools<'store' | 'home'>

export async function diffFiles(
  tools: DiffTools,
  run: RunRow,
  scope: DiffScope,
): Promise<ChangedFile[]> {
  const found = await diffRange(tools, run, scope)
  if (!found) return []
  const { entangled = [], ...range } = found
  const files = await changedFiles(run.repo, range)
  const notes = await changeNotes(run.repo, range, files)
  const tasks = byPath(
    tasksIn(tools, run, scope)
      .filter((row) => hasLanded(row) && (scope.kind === 'wave' || !mergeOf(row)))
      .map(({ task, files: paths }) => ({ id: task.id, paths })),
  )
  const commits = byPath(scope.kind === 'run' ? await writtenByNoTask(tools, run, range) : [])
  return files.map((file) => ({
    ...file,
    ...range,
    fingerprint: hash('sha1', file.fingerprint).slice(0, 12),
    taskIds: scope.kind === 'task' ? [scope.taskId] : tasks(file.path),
    commits: scope.kind === 'commit' ? [scope.commit] : commits(file.path),
    notes: [
      ...(notes.get(file.path) ?? []),
      ...(entangled.includes(file.path) ? ['includes work from outside this wave'] : []),
    ],
  }))
}

interface Writer {
  id: string
  paths: string[]
}

function byPath(writers: Writer[]): (path: string) => string[] {
  const written = writers.flatMap(({ id, paths }) => paths.map((path) => ({ id, path })))
  const groups = Map.groupBy(written, ({ path }) => path)
  return (path) => groups.get(path)?.map(({ id }) => id) ?? []
}

async function writtenByNoTask({ store }: DiffTools, run: RunRow, range: Range): Promise<Writer[]> {
  const writers = []
  for (const { commit, parent } of await commitsOfNoTask(store, run, range)) {
    const paths = await pathsChanged(run, { from: parent ?? range.from, to: commit })
    writers.push({ id: commit, paths })
  }
  return writers
}

/** More unchanged lines than a file that is read on screen has. */
const WHOLE_FILE = 1_000_000

export async function diffPatch(
  tools: DiffTools,
  run: RunRow,
  scope: DiffScope,
  file: Range & Pick<ChangedFile, 'path' | 'oldPath'>,
  { pages, wholeFile }: PatchExtent,
): Promise<FilePatch> {
  const read = (range: Range): Promise<FilePatch> =>
    filePatch(run.repo, range, file, {
      maxBytes: PAGE.maxBytes * pages,
      maxLines: PAGE.maxLines * pages,
      context: wholeFile ? WHOLE_FILE : PAGE.context,
    })
  return read(file).catch(async (error: unknown) => {
    // No ref holds the trees of a wave or of work in progress, so `git gc` may have taken them.
    const range = error instanceof GitError && (await diffRange(tools, run, scope))
    if (!range) throw error
    return read(range)
  })
}

/** The run's comments, each on the line that its own has become in this scope's diff. */
export async function placedComments(
  tools: DiffTools,
  run: RunRow,
  scope: DiffScope,
): Promise<PlacedComment[]> {
  const comments = tools.store.comments.of(run.id).map((each) => ({ ...each, gone: false }))
  const range = comments.length > 0 && (await diffRange(tools, run, scope))
  if (!range) return comments
  const follow = { old: lineFollower(run.repo, range.from), new: lineFollower(run.repo, range.to) }
  return Promise.all(
    comments.map(async (comment) => {
      if (!comment.at) return comment
      const { path, line } = await follow[comment.side](comment.at, comment)
      return {
        ...comment,
        // A diff lists a renamed file by its new name, for either side.
        path: comment.side === 'new' ? path : comment.path,
        line: line ?? comment.line,
        gone: line === null,
      }
    }),
  )
}
