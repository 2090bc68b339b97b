import { posix } from 'node:path'
import type { Edit, Weakening } from './edit.ts'
import { parsePackageJson } from '../package-json.ts'

export const toolConfig =
  /^(\.eslintrc.*|\.(eslint|prettier)ignore|\.oxlintrc\.json|biome\.jsonc?|(eslint|jest|vitest|playwright)\.config\.\w+|\.mocharc.*|\.(nyc|c8|coverage|pylint)rc.*|\.?ruff\.toml|\.flake8|(pytest|tox|mypy)\.ini|\.golangci\.\w+|\.?clippy\.toml|\.rubocop\.yml)$/
export const toolSection =
  /^\[(tool[.:])?(pytest|ruff|mypy|pyright|pylint|flake8|coverage|(workspace\.)?lints)\b/
export const withSections = /^(pyproject\.toml|setup\.cfg|Cargo\.toml)$/
const tsconfig = /^tsconfig.*\.json$/
const makefile = /^(GNUm|M|m)akefile$/
const loosening = /"(strict\w*|no(Implicit|Unchecked|Unused)\w+)": *false|"noCheck": *true/g
const tightening = /"(strict\w*|no(Implicit|Unchecked|Unused)\w+)": *true/g

export function mayDefineChecks(path: string, checks: readonly string[]): boolean {
  const name = posix.basename(path)
  const kinds = [toolConfig, withSections, tsconfig, makefile, /^(package|downbeat)\.json$/]
  return kinds.some((kind) => kind.test(name)) || isRunBy(path, checks)
}

/** Edits to what the checks run, or to the settings of the tools that they run. */
export function editedChecks(edit: Edit, checks: readonly string[]): Weakening[] {
  const path = edit.oldPath ?? edit.path
  const name = posix.basename(path)
  const { before } = edit
  const after = edit.status === 'renamed' ? '' : edit.after
  const verb = { added: 'added', modified: 'edited', deleted: 'deleted', renamed: 'moved' }[
    edit.status
  ]
  const check = (text: string): Weakening => ({ kind: 'edited-check', path, text })
  const config = (text: string): Weakening => ({ kind: 'edited-config', path, text })

  if (sameButForSpacing(before, after)) return []
  if (path === 'downbeat.json')
    return [config(`downbeat.json, which names the checks, was ${verb}.`)]
  // Setting up a tool that the repository did not have weakens nothing.
  if (edit.status === 'added') return []
  if (name === 'package.json') return editedScripts(path, before, edit.after, checks).map(check)
  if (isRunBy(path, checks)) return [check(`${path}, which a check runs, was ${verb}.`)]
  if (toolConfig.test(name)) return [config(`${path}, which configures a check, was ${verb}.`)]
  if (makefile.test(name)) {
    const targets = checks.filter((command) => /\bmake\b/.test(command)).flatMap(wordsOf)
    const rule = (text: string, target: string): string =>
      blocks(text, /^(?=[^\t\n#])/m).find((block) => block.split(':')[0]?.trim() === target) ?? ''
    return targets
      .filter(
        (target) => rule(before, target) !== '' && rule(before, target) !== rule(after, target),
      )
      .map((target) => check(`The "${target}" rule in ${path} was changed.`))
  }
  if (withSections.test(name)) {
    const kept = blocks(after, /^(?=\[)/m)
    return blocks(before, /^(?=\[)/m)
      .filter(
        (section) =>
          toolSection.test(section) && !kept.some((other) => sameButForSpacing(section, other)),
      )
      .map((section) => config(`${section.split('\n')[0]} in ${path} was changed.`))
  }
  const strictness = (text: string): number =>
    (text.match(tightening)?.length ?? 0) - (text.match(loosening)?.length ?? 0)
  return tsconfig.test(name) && strictness(edit.after) < strictness(before)
    ? [config(`${path} is less strict than it was.`)]
    : []
}

function editedScripts(
  path: string,
  before: string,
  after: string,
  checks: readonly string[],
): string[] {
  const [was, is] = [parsePackageJson(before).scripts, parsePackageJson(after).scripts]
  // The set grows as it is walked, to take in the scripts that those scripts run.
  const reached = new Set(checks.flatMap(wordsOf))
  for (const name of reached) {
    if (!Object.hasOwn(was, name)) continue
    for (const word of [`pre${name}`, `post${name}`, ...wordsOf(was[name] ?? '')]) reached.add(word)
  }
  return Object.entries(was)
    .filter(([name, script]) => reached.has(name) && !keeps(script, is[name] ?? ''))
    .map(([name, script]) =>
      is[name] === undefined
        ? `The "${name}" script was removed from ${path}.`
        : `The "${name}" script in ${path} changed from "${script}" to "${is[name]}".`,
    )
}

/** Adding a step with `&&` only makes a script harder to pass. */
function keeps(script: string, edited: string): boolean {
  if (script === edited) return true
  const steps = (text: string): string[] => text.split('&&').map((step) => step.trim())
  return (
    !/[|;#]|\bexit\b/.test(edited) && steps(script).every((step) => steps(edited).includes(step))
  )
}

/** A test file named in a command is there to be added to, and is judged as a test. */
function isRunBy(path: string, checks: readonly string[]): boolean {
  const words = checks.flatMap(wordsOf).map((word) => word.replace(/^\.\//, ''))
  const isScript = /(\.(sh|bash|ps1|cmd|bat)|(^|\/)[^./]+)$|(^|\/)(scripts?|bin|ci|tools)\//.test(
    path,
  )
  return isScript && words.includes(path)
}

/** For cmd.exe a script is named with backslashes, and git names it with slashes. */
export const withSlashes = (command: string): string => command.replaceAll('\\', '/')

export const wordsOf = (command: string): string[] =>
  withSlashes(command)
    .split(/[\s;&|"'()]+/)
    .filter((word) => word !== '')

const blocks = (text: string, start: RegExp): string[] =>
  text.split(start).map((block) => block.trim())

const sameButForSpacing = (a: string, b: string): boolean =>
  a.replace(/\s+/g, '') === b.replace(/\s+/g, '')
