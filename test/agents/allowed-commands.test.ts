import { spawnSync } from 'node:child_process'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import {
  allowedLinesHook,
  commandRules,
  writeAllowedLines,
} from '../../src/main/agents/claude/allowed-commands.ts'
import { temporaryFolder } from '../support/repository.ts'
import { aCall } from './support.ts'

const seed = 20261229
const pieces = [
  ...Array.from(`()'"\\$*?[]{}|&;<>#,.^+=\`: \n\té漢`),
  '&&',
  '$((',
  '2>&1',
  'npm',
  'test',
  ' ',
]
const anyLine = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((all) => all.join(''))

describe("Claude's rules", () => {
  it('are well formed for any text', async () => {
    await fc.assert(
      fc.property(anyLine, (line) => {
        for (const rule of commandRules([line])) expect(rule).toMatch(/^Bash\([^()\\\p{Cc}]+\)$/u)
      }),
      { seed, numRuns: 3000 },
    )
  })

  it('cover each command of a line, and nothing that is only quoted or redirected to', async () => {
    const word = fc.constantFrom('npm', 'test', '-x', 'A=1', '"a && b"', "'c | d'", 'é,f', '$V')
    const part = fc.record({
      command: fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(' ')),
      after: fc.constantFrom('', ' 2>&1', ' > out.txt', ' <in'),
      inSubshell: fc.boolean(),
      joint: fc.constantFrom(' && ', '||', '; ', ' | ', '\n', '\r\n', ' & '),
    })
    await fc.assert(
      fc.property(fc.array(part, { minLength: 1, maxLength: 4 }), (parts) => {
        const line = parts.map(({ command, after, inSubshell, joint }, at) => {
          const text = inSubshell ? `(${command}${after})` : command + after
          return at === 0 ? text : joint + text
        })
        const rules = new Set(parts.map(({ command }) => `Bash(${command} *)`))
        expect(commandRules([line.join('')])).toEqual([...rules])
      }),
      { seed, numRuns: 500 },
    )
  })

  it('come from no line of a here-document', () => {
    expect(commandRules(['cat <<END\nrm -rf x\nEND'])).toEqual([])
  })
})

it.skipIf(process.platform === 'win32')(
  'the hook allows any given line, and no other',
  async () => {
    const allows = (line: string, command: string) => {
      const call = aCall('claude', { dir: temporaryFolder(), allow: [line] })
      writeAllowedLines(call)
      const { PreToolUse } = JSON.parse(JSON.stringify(allowedLinesHook(call)))
      const input = JSON.stringify({ tool_input: { command, description: line } })
      const hook = spawnSync('sh', ['-c', PreToolUse[0].hooks[0].command], { input })
      expect([hook.status, String(hook.stderr)]).toEqual([0, ''])
      return String(hook.stdout).includes('"allow"')
    }
    await fc.assert(
      fc.property(anyLine, (text) => {
        const line = `x${text}x`
        const tried = [line, `${line}; rm x`, `rm x; ${line}`]
        expect(tried.map((command) => allows(line, command))).toEqual([true, false, false])
      }),
      { seed, numRuns: 40 },
    )
    const one = '(cd api && vitest {files})'
    expect(allows(one, '(cd api && vitest a.test.ts b/c.ts) 2>&1 | tail -20')).toBe(true)
    expect(allows(one, '(cd api && vitest a; rm x)')).toBe(false)
  },
)
