import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parsePackageJson } from '../package-json.ts'
import type { Edit } from '../weakening/edit.ts'
import { toolSection, withSections } from '../weakening/edited-checks.ts'

export const MAKEFILES = ['GNUmakefile', 'Makefile', 'makefile']
const TOOL_KEYS = ['jest', 'mocha', 'ava', 'c8', 'nyc', 'tap', 'eslintConfig', 'prettier', 'xo']

/** A file of which only some parts judge a task, while others are the task's own business. */
export const hasParts = (path: string): boolean => {
  const name = posix.basename(path)
  return name === 'package.json' || withSections.test(name) || MAKEFILES.includes(name)
}

/**
 * The file as the task left it, but with the base's version of the parts that judge. Null if those
 * did not change. `reached` holds the names of the scripts and rules that the checks run.
 */
export function withBaseParts(edit: Edit, reached: ReadonlySet<string>): string | null {
  const name = posix.basename(edit.path)
  if (name === 'package.json') return packageWithBaseParts(edit, reached)
  if (withSections.test(name)) {
    const split = (text: string): string[] => text.split(/^(?=\[)/m)
    return swap(split(edit.before), split(edit.after), (section) => toolSection.test(section))
  }
  if (!reached.has('make')) return null
  const judging = (text: string): string[] =>
    makeRules(text)
      .filter(({ targets }) => targets.length === 0 || targets.some((one) => reached.has(one)))
      .map(({ text }) => text)
  return sayTheSame(judging(edit.before), judging(edit.after)) ? null : edit.before
}

/** A makefile in blocks. One that is no rule, such as a variable, has no targets. */
export const makeRules = (makefile: string): { targets: string[]; text: string }[] =>
  makefile.split(/^(?=[^\t\n])/m).map((text) => ({
    targets: /^([^:=#\n]+):(?!=)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [],
    text,
  }))

function swap(before: string[], after: string[], judges: (part: string) => boolean): string | null {
  if (sayTheSame(before.filter(judges), after.filter(judges))) return null
  return [...after.filter((part) => !judges(part)), '\n', ...before.filter(judges)].join('')
}

function sayTheSame(a: string[], b: string[]): boolean {
  const gist = (parts: string[]): string => parts.join('\n').replace(/^\s*#.*$|\s/gm, '')
  return gist(a) === gist(b)
}

function packageWithBaseParts(
  { before, after }: Edit,
  reached: ReadonlySet<string>,
): string | null {
  const [was, is] = [parsePackageJson(before), parsePackageJson(after)]
  const names = Object.keys({ ...was.scripts, ...is.scripts }).filter(
    (name) => reached.has(name) && was.scripts[name] !== is.scripts[name],
  )
  const keys = TOOL_KEYS.filter((key) => !isDeepStrictEqual(was[key], is[key]))
  if (names.length + keys.length === 0) return null
  const { packageManager, ...rest } = is
  const restored = {
    ...rest,
    ...(packageManager && { packageManager }),
    ...Object.fromEntries(keys.map((key) => [key, was[key]])),
    scripts: {
      ...is.scripts,
      ...Object.fromEntries(names.map((name) => [name, was.scripts[name]])),
    },
  }
  return `${JSON.stringify(restored, null, /^[ \t]+/m.exec(after)?.[0])}\n`
}
