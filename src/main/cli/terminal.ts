import { createInterface } from 'node:readline/promises'
import { styleText } from 'node:util'
import { inert, type Line } from './show/text.ts'

/** Everything is written through here, so no text of a user's or an agent's can drive a terminal. */
export class Terminal {
  readonly isLive = process.stderr.isTTY && process.env.TERM !== 'dumb'
  readonly #json: boolean
  #liveLines = 0
  #answered = false

  constructor({ json }: { json: boolean }) {
    this.#json = json
    // A reader that leaves early, such as `head`, must not end a run.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  }

  /** A command's one answer, on stdout: the value with `--json`, and otherwise the lines. */
  result(value: unknown, lines: readonly Line[]): void {
    if (this.#answered) return
    this.#answered = true
    this.live([])
    process.stdout.write(this.#json ? `${toJson(value)}\n` : render(lines, process.stdout))
  }

  /** An answer that is a file's content, and is exact when it is redirected. */
  document(value: unknown, content: string | Uint8Array): void {
    if (this.#json || process.stdout.isTTY) {
      const text = Buffer.from(content).toString().replaceAll('\t', '    ')
      this.result(value, text.trimEnd().split('\n'))
    } else process.stdout.write(content)
  }

  /** Lines that stay, on stderr. */
  note(lines: readonly Line[]): void {
    if (lines.length === 0) return
    this.live([])
    process.stderr.write(render(lines, process.stderr))
  }

  /** Lines that replace the last such lines. In a pipe they are left out. */
  live(lines: readonly Line[]): void {
    if (!this.isLive || lines.length + this.#liveLines === 0) return
    const shown = lines.slice(0, Math.max(1, (process.stderr.rows || 24) - 1))
    const erase = this.#liveLines === 0 ? '' : `\x1b[${this.#liveLines}F\x1b[J`
    // With wrapping off, a line takes one row however wide its letters are.
    process.stderr.write(`${erase}\x1b[?7l${render(shown, process.stderr)}\x1b[?7h`)
    this.#liveLines = shown.length
  }

  get canAsk(): boolean {
    return process.stdin.isTTY && process.stderr.isTTY
  }

  /** False where there is nobody to ask. */
  async confirm(question: string): Promise<boolean> {
    if (!this.canAsk) return false
    const reader = createInterface({ input: process.stdin, output: process.stderr })
    // Ctrl-C and Ctrl-D reject.
    const answer = await reader.question(`${inert(question)} [y/N] `).catch(() => '')
    reader.close()
    return /^y(es)?$/i.test(answer.trim())
  }
}

function render(lines: readonly Line[], stream: NodeJS.WriteStream): string {
  const texts = lines.map((line) =>
    [line]
      .flat()
      .map((span) =>
        typeof span === 'string'
          ? inert(span)
          : styleText(span.style, inert(span.text), { stream }),
      ),
  )
  return texts.map((spans) => `${spans.join('').trimEnd()}\n`).join('')
}

/** JSON leaves the eight-bit control characters as they are, and some terminals obey them. */
function toJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  )
}
