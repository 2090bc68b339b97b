/** A word as it must be typed in a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_./:@=+-]+$/u.test(word)
    ? word
    : `'${word.replaceAll("'", String.raw`'\''`)}'`
}

/** The same for PowerShell, which also ends a string at a typographic quote. */
export function powerShellWord(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`
}
