/** A word as it must be typed in a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_./:@=+-]+$/u.test(word)
    ? word
    : `'${word.replaceAll("'", String.raw`'\''`)}'`
}

/** The same for PowerShell, which also ends a string at a typographic quote. */
function powerShellWord(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`
}

/** For a command that a person is to type: in PowerShell on Windows, and else in a POSIX shell. */
export function hintWord(word: string, platform: NodeJS.Platform = process.platform): string {
  return platform === 'win32' ? powerShellWord(word) : shellWord(word)
}
