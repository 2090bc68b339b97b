import { appendFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { arrivedNote, openInbox, postNote, takeNotes } from '../../src/main/process/inbox.ts'
import { jobFile } from '../../src/main/process/job-files.ts'
import { temporaryFolder } from '../support/repository.ts'

function inbox() {
  const dir = temporaryFolder()
  openInbox(dir)
  return dir
}

it('gives out each note once and in order, however often it is posted', () => {
  const dir = inbox()
  const notes = Array.from({ length: 12 }, (_, number) => `Note ${number}\r\n“$(é)”`)
  const post = () => notes.forEach((text, number) => postNote(dir, number, text))
  post()
  post()
  expect(takeNotes(dir, 'tool-1')).toEqual(notes)
  post()
  expect(takeNotes(dir, 'tool-2')).toEqual([])
})

it('counts a note as arrived only when the job has gone on after taking it', () => {
  const dir = inbox()
  appendFileSync(jobFile(dir, 'output'), 'tool-1 starts\n')
  postNote(dir, 0, 'Use tabs.')
  takeNotes(dir, 'tool-1')
  expect(arrivedNote(dir, 0)).toBeNull()
  appendFileSync(jobFile(dir, 'output'), 'tool-1 ends\n')
  expect(arrivedNote(dir, 0)).toBe('Use tabs.')
})
