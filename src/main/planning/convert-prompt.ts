import { renderPrompt } from '../prompts/prompt-template.ts'

export function convertPrompt(repoPath: string, document: string): string {
  // Longer than any run of backticks in the document, which therefore cannot close it.
  const longest = (document.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return renderPrompt('convert', repoPath, { document: `${fence}\n${document}\n${fence}` })
}
