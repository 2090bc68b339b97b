import { expect, it } from 'vitest'
import { bringBack, replaceSpec } from '../../../src/renderer/new-run/earlier-texts.ts'

const typed = { spec: 'typed', replaced: [], read: null }

it('brings back what was typed, however many files have taken its place', () => {
  expect(bringBack(['a', 'b', 'b'].reduce(replaceSpec, typed))).toEqual(typed)
})

it('keeps the edits of a file too, whether another file or the earlier text replaces them', () => {
  const edited = { ...replaceSpec(typed, 'a'), spec: 'a, edited' }
  const once = bringBack(replaceSpec(edited, 'b'))
  expect(once).toMatchObject({ spec: 'a, edited', replaced: ['typed'] })
  expect(bringBack(once)).toMatchObject({ spec: 'typed', replaced: ['a, edited'] })
})
