export function printLine(event: object): void {
  process.stdout.write(`${JSON.stringify(event)}\n`)
}

/** Says why on stderr and returns the exit code. */
export function refuse(message: string, exitCode = 1): number {
  process.stderr.write(`${message}\n`)
  return exitCode
}

export async function readInput(): Promise<string> {
  let input = ''
  for await (const text of process.stdin.setEncoding('utf8')) input += String(text)
  return input
}
