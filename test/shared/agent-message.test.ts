import { describe, expect, it } from 'vitest'
import { inOneLine, partsOf, taggedIn } from '../../src/shared/agent-message.ts'

describe("the question in an agent's message", () => {
  it.each([
    ['on lines of its own', 'Hm.\n<question>\nWhich port?\n</question>'],
    ['after prose on one line', 'I stopped half way. <question>Which port?</question>'],
    ['before more prose', '<question>Which port?</question> I will wait.'],
    ['with CRLF', 'Hm.\r\n<question>\r\nWhich port?\r\n</question>\r\n'],
    ['in capitals', '<Question>Which port?</QUESTION>'],
    ['that is never closed', 'Hm.\n<question>\nWhich port?'],
    ['after a quoted tag', 'I use `<question>` here. <question>Which port?</question>'],
    ['after a tag that was only named', 'A <question> follows. <question>Which port?</question>'],
    ['after a fence', '```\r\n<question>No</question>\r\n```\r\n<question>Which port?</question>'],
    ['between lone backticks', 'A ` here.\n\n<question>Which port?</question>\n\nA ` there.'],
    ['between escaped backticks', '\\` <question>Which port?</question> \\`'],
  ])('is found %s', (_, message) => {
    expect(taggedIn(message, 'question')).toBe('Which port?')
  })

  it.each([
    ['a code span', 'The parser reads `<question>Why?</question>` now.'],
    ['a double code span', 'It reads ``a ` <question>Why?</question>`` now.'],
    ['a fence', 'Like so:\n```xml\n<question>\nWhy?\n</question>\n```\nDone.'],
    ['a fence of tildes in a list', '- So:\n  ~~~\n  <question>Why?</question>\n  ~~~'],
    ['a fence within a longer one', '````\n```\n\n<question>Why?</question>\n```\n````'],
    ['a fence that is never closed', '```\n<question>Why?</question>'],
    ['an empty block', 'Done. <question> </question>'],
    ['a sentence that only names the tag', 'I added the <question> element to the schema.'],
  ])('is not found in %s', (_, message) => {
    expect(taggedIn(message, 'question')).toBe('')
  })

  it('is all of several blocks, with the code that they quote', () => {
    const message = '<question>Keep `</question>`?</question> And <question>a\r\nb?</question>'
    expect(taggedIn(message, 'question')).toBe('Keep `</question>`?\n\na\nb?')
  })
})

it('splits a message into its prose and its blocks, in order', () => {
  expect(partsOf('Half way. <question>Drop it?</question>\nBye.')).toEqual([
    { tag: null, text: 'Half way.' },
    { tag: 'question', text: 'Drop it?' },
    { tag: null, text: 'Bye.' },
  ])
})

it('puts Markdown on one line, with only its code marked', () => {
  const markdown =
    '## Choose\n\n**Drop** `__old__` or *keep* snake_case_name?\n- see [the docs](https://example.com)\n- 2 * 3 * 4\n```sql\nDROP\n  TABLE a\n```'
  expect(inOneLine(markdown)).toBe(
    'Choose Drop `__old__` or keep snake_case_name? • see the docs • 2 * 3 * 4 `DROP TABLE a`',
  )
})
