import { posix } from 'node:path'
import { shellWord } from '../../process/shell-word.ts'

/** cmd.exe takes 8,191 characters in a line, and a script such as npx.cmd adds its own to the names. */
const AT_ONCE = { files: 50, characters: 6000 }

// Go compiles a test with the rest of its package, so it takes folders.
const takesPackages = /\bgo test\b[^$`|;&]*\{files\}/

const languages: [runner: RegExp, files: RegExp][] = [
  [/\b(vitest|jest|mocha)\b|\bnode\b.* --test\b/, /\.([cm]?[jt]sx?|coffee)$/],
  [/\b(pytest|unittest)\b/, /\.py$/],
  [/\bgo test\b/, /\.go$/],
]

/** False for a test in another language than that of the runners which the command names. */
export function canRun(testCommand: string, path: string): boolean {
  const named = languages.filter(([runner]) => runner.test(testCommand))
  return named.length === 0 || named.some(([, files]) => files.test(path))
}

/** The shell lines that run these test files on a platform such as `win32-x64`. */
export function commandsFor(
  testCommand: string,
  files: readonly string[],
  platform: string,
): string[] {
  const targets = takesPackages.test(testCommand)
    ? [...new Set(files.map((path) => `./${posix.dirname(path)}`.replace(/^\.\/\.$/, '.')))]
    : // A runner would read such a name as an option, or as a file of options.
      files.map((path) => (/^[-@+]/.test(path) ? `./${path}` : path))
  const words = targets.map(platform.startsWith('win32') ? quoteForCmd : shellWord)
  return inBatches(words).map((batch) =>
    // Quotes around the placeholder would undo those of the names.
    testCommand.replace(/(["']?)\{files\}\1/g, () => batch.join(' ')),
  )
}

function inBatches(words: readonly string[]): string[][] {
  const batches: string[][] = []
  for (const word of words) {
    const last = batches.at(-1)
    if (last && fits([...last, word])) last.push(word)
    else batches.push([word])
  }
  return batches
}

const fits = (batch: readonly string[]): boolean =>
  batch.length <= AT_ONCE.files && batch.join(' ').length <= AT_ONCE.characters

// cmd.exe expands %NAME% even between quotes. Windows allows no `"` in a name.
const quoteForCmd = (word: string): string => `"${word.replaceAll('%', '"^%"')}"`
