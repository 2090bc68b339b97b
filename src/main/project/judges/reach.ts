import { posix } from 'node:path'
import { listTree } from '../../git/list-tree.ts'
import { readFilesAt } from '../../git/read-files.ts'
import type { Repository } from '../../git/repository.ts'
import { parsePackageJson } from '../package-json.ts'
import { withSlashes, wordsOf } from '../weakening/edited-checks.ts'
import { MAKEFILES, makeRules } from './parts.ts'

/** What commands run, directly or through package scripts, make rules and other scripts. */
export interface Reach {
  /** Among them are the names of those package scripts and rules. */
  words: ReadonlySet<string>
  scripts: ReadonlySet<string>
}

const shellScript = /\.(sh|bash|ps1|cmd|bat)$/
const scriptFolder = /(^|\/)(scripts?|\.?ci|tools)\//
const productFolder = /^(src|lib|app)\//
const interpreted =
  /(?:^|[\s;&|(/])(?:node|tsx|ts-node|bun|python3?|ruby|perl|(?:ba|z)?sh)(?:\s+-\S+)*\s+["']?([^\s;&|"')]+)|(?:^|[\s;&|(@])(\.\/[^\s;&|"')./]+)(?=\s|$)/gm

export async function reachOf(
  repo: Repository,
  tree: string,
  commands: readonly string[],
): Promise<Reach> {
  const [entries, texts] = await Promise.all([
    listTree(repo, tree),
    readFilesAt(repo, tree, ['package.json', ...MAKEFILES]),
  ])
  const paths = new Set(entries.map(({ path }) => path))
  const packageScripts = new Map(
    Object.entries(parsePackageJson(texts.get('package.json')).scripts),
  )
  const rules = makeRules(MAKEFILES.map((name) => texts.get(name) ?? '').join('\n'))
  const words = new Set<string>()
  const scripts = new Set<string>()

  // The set grows as it is walked.
  const sources = new Set(commands.map((text) => ({ text, folder: '.', isShell: true })))
  for (const { text, folder, isShell } of sources) {
    const started = isShell
      ? [...withSlashes(text).matchAll(interpreted)].map((run) => run[1] ?? run[2])
      : []
    for (const word of wordsOf(text)) {
      const path = [posix.normalize(word), posix.join(folder, word)].find((one) => paths.has(one))
      if (path !== undefined && !scripts.has(path) && isScript(path, started.includes(word))) {
        scripts.add(path)
        const script = (await readFilesAt(repo, tree, [path])).get(path) ?? ''
        const isShell = shellScript.test(path) || /^#!.*sh\b/.test(script)
        sources.add({ text: script, folder: posix.dirname(path), isShell })
      }
      if (!isShell || words.has(word)) continue
      const hooks = packageScripts.has(word) ? [`pre${word}`, `post${word}`] : []
      for (const name of [word, ...hooks]) {
        words.add(name)
        const bodies = rules.filter(({ targets }) => targets.includes(name)).map(({ text }) => text)
        const text = [packageScripts.get(name) ?? '', ...bodies].join('\n')
        sources.add({ text, folder: '.', isShell: true })
      }
    }
  }
  return { words, scripts }
}

/** A check also names the code that it judges, as in `eslint index.js`. */
const isScript = (path: string, isStarted: boolean): boolean =>
  shellScript.test(path) || (!productFolder.test(path) && (isStarted || scriptFolder.test(path)))
