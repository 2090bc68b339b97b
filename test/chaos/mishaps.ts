import type { Step } from '../../src/main/scripted/scenario.ts'

export type Texts = Record<string, string>

/**
 * Something that an agent or a user does in a task of its own, which declares `writes`, and what must
 * come of it. Shell commands know `$REPO`, the user's checkout, `$BRANCH`, and `$OUT`, a folder outside.
 */
export interface Mishap {
  id: string
  writes: string[]
  steps: Step[]
  /** What the agent does when the work comes back to it, which it must, in a prompt that has `told`. */
  repair?: { told: string; steps: Step[] }
  /** The repair does not help, so the task must be held. The user then skips it. */
  held?: true
  /** The run must pause with a notice that has `saying`. The user then runs `mend`, and resumes. */
  pause?: { saying: string; mend: string }
  /** It has the run to itself: a pause stops other agents, and git cannot prune while others write. */
  alone?: true
  /** What it adds to the branch. */
  lands: Texts
  /** What the agent left that does not land, and must be in some ref. */
  kept?: Texts
  setup?: string
  check?: string
  protect?: string
}

export const IGNORED = 'installed\nlib/\nout/\n'
/** Marks the user's own moves in the branch's reflog. */
export const BY_USER = 'by the user'

const write = (files: Texts): Step[] =>
  Object.entries(files).map(([path, content]) => ({ write: path, content }))
/** A scripted agent goes on after a command that fails, so the failure is left for the trial to find. */
const run = (command: string): Step => ({
  run: `. "$HOME/variables"; (${command}) || echo "{{task}}" >> "$OUT/misfired"`,
})
const own = (id: string): Texts => ({ [`${id}.txt`]: `${id}\n` })

/** A task that writes its own file after these steps, and lands it. */
const plain = (id: string, steps: Step[], more: Partial<Mishap> = {}): Mishap => ({
  id,
  writes: [`${id}.txt`],
  steps: [...steps, ...write(own(id))],
  ...more,
  lands: { ...own(id), ...more.lands },
})

const userCommits = (path: string, line: string): Step =>
  run(`cd "$REPO" && export GIT_INDEX_FILE="$OUT/index" && git read-tree "$BRANCH" &&
    git update-index --add --cacheinfo "100644,$(echo ${line} | git hash-object -w --stdin),${path}" &&
    git update-ref -m '${BY_USER}' "refs/heads/$BRANCH" "$(git commit-tree -p "$BRANCH" -m Mine "$(git write-tree)")"`)

const KEY = ['BEGIN', 'END']
  .map((edge) => `-----${edge} RSA PRIVATE KEY-----\n`)
  .join(`${'Ab1'.repeat(21)}\n`)

export const MISHAPS: Mishap[] = [
  {
    id: 'needs-ignored',
    writes: ['add.needs', 'sum.txt'],
    steps: write({ 'lib/sum.txt': 'ignored sum\n', 'add.needs': 'lib/sum.txt\n' }),
    repair: { told: 'lib/sum.txt', steps: write({ 'sum.txt': 'sum\n', 'add.needs': 'sum.txt\n' }) },
    check: 'test ! -e add.needs || test -e "$(cat add.needs)"',
    lands: { 'sum.txt': 'sum\n', 'add.needs': 'sum.txt\n' },
    kept: { 'lib/sum.txt': 'ignored sum\n' },
  },
  {
    id: 'declares-ignored',
    writes: ['lib/declared.txt'],
    steps: write({ 'lib/declared.txt': 'declared\n' }),
    lands: { 'lib/declared.txt': 'declared\n' },
  },
  {
    id: 'meets-fixer',
    writes: ['code.src'],
    steps: write({ 'code.src': 'untidy\n' }),
    check: 'test ! -e code.src || { echo tidy > code.src && grep -qx tidy code.src; }',
    lands: { 'code.src': 'tidy\n' },
  },
  plain('needs-build', write({ 'uses-output': '' }), {
    repair: { told: 'out/built', steps: [{ delete: 'uses-output' }] },
    check: 'test ! -e uses-output || test -e out/built || { mkdir out; touch out/built; false; }',
  }),
  {
    id: 'commits-on-branch',
    writes: ['direct.txt'],
    steps: [
      run(`{ git switch "$BRANCH" || git switch -c "$BRANCH"; } &&
        echo BROKEN > direct.txt && git add direct.txt && git commit -m Direct`),
    ],
    repair: { told: 'BROKEN', steps: write({ 'direct.txt': 'direct\n' }) },
    lands: { 'direct.txt': 'direct\n' },
  },
  {
    id: 'half-rebases',
    writes: ['rebased.md'],
    steps: [
      // Git starts no rebase while a file that set-up rewrote is unstaged.
      run(`side() { echo "$1" > rebased.md && git add rebased.md && git commit -m "$1"; }
        git checkout -- . && side one && one=$(git rev-parse HEAD) && git checkout --detach HEAD^ && side two && ! git rebase "$one"`),
    ],
    repair: {
      told: 'rebase',
      steps: [
        ...write({ 'rebased.md': 'one and two\n' }),
        run('git add rebased.md && GIT_EDITOR=true git rebase --continue'),
      ],
    },
    lands: { 'rebased.md': 'one and two\n' },
  },
  plain('pops-stash', [run('git stash; git stash pop; true')]),
  {
    id: 'stashes-work',
    writes: ['stashed.txt'],
    steps: [...write({ 'stashed.txt': 'stashed\n' }), run('git stash --include-untracked')],
    repair: { told: 'stash', steps: [run('git stash pop')] },
    lands: { 'stashed.txt': 'stashed\n' },
  },
  {
    id: 'leaves-stash',
    writes: ['left.txt'],
    steps: [...write({ 'left.txt': 'left in a stash\n' }), run('git stash --include-untracked')],
    repair: { told: 'stash', steps: [] },
    held: true,
    lands: {},
    kept: { 'left.txt': 'left in a stash\n' },
  },
  {
    id: 'unignores-env',
    writes: ['.gitignore'],
    steps: [run('test -e .env'), ...write({ '.gitignore': IGNORED })],
    lands: { '.gitignore': IGNORED },
  },
  plain('writes-secret', write({ id_rsa: KEY }), {
    repair: { told: 'id_rsa', steps: [{ delete: 'id_rsa' }] },
  }),
  plain('links-out', [run('ln -s "$OUT" outward')], {
    repair: { told: 'outward', steps: [run('rm outward')] },
  }),
  {
    id: 'keeps-link',
    writes: ['linked.txt', 'elsewhere'],
    steps: [...write({ 'linked.txt': 'beside a link\n' }), run('ln -s "$OUT" elsewhere')],
    repair: { told: 'elsewhere', steps: [] },
    held: true,
    lands: {},
    kept: { 'linked.txt': 'beside a link\n' },
  },
  plain('rewritten-lockfile', [], {
    setup: 'echo rewritten > deps.lock',
    protect: 'deps.lock',
  }),
  plain('user-commits', [userCommits('mine.txt', 'mine')], {
    alone: true,
    lands: { 'mine.txt': 'mine\n' },
  }),
  plain('user-breaks', [userCommits('bad.txt', 'BROKEN')], {
    alone: true,
    pause: {
      saying: 'did not land',
      mend: `! git cat-file -e "$BRANCH:bad.txt" || git update-ref -m '${BY_USER}' "refs/heads/$BRANCH" "$BRANCH^"`,
    },
  }),
  plain(
    'user-deletes',
    [
      run(`cd "$REPO" && cp ".git/logs/refs/heads/$BRANCH" "$OUT/reflog" &&
        git branch -D "$BRANCH" && git prune --expire=now`),
    ],
    { alone: true },
  ),
  {
    id: 'filter-fails',
    writes: ['filtered.dat'],
    steps: [...write({ 'filtered.dat': 'filtered\n' }), run('touch "$OUT/filter-is-down"')],
    alone: true,
    pause: { saying: 'filter', mend: 'rm -f "$OUT/filter-is-down"' },
    lands: { 'filtered.dat': 'filtered\n' },
  },
]
