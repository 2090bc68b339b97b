import type { IncomingHttpHeaders, ServerResponse } from 'node:http'
import { readWindows } from '../../../src/main/scripted/account.ts'
import { beats } from '../../../src/main/scripted/beats.ts'
import { openStage, type Stage } from '../../../src/main/scripted/stage.ts'
import {
  beginTake,
  type Failure,
  type Outcome,
  type Take,
} from '../../../src/main/scripted/take.ts'
import type { Conversation, Dialect, Reply, Send } from './dialect.ts'

/** A take in progress. It spans one request for each tool call, and the CLI's retries of an error. */
interface Playing {
  stage: Stage
  take: Take
  prompts: number
  remaining: ReturnType<typeof beats>
  hasReplied: boolean
  outcome?: Outcome
}

/** Answers requests to one provider's model from the scenario in `file`. */
export function scriptedModel(dialect: Dialect, file: string) {
  const { provider } = dialect
  const sessions = new Map<string, Playing>()

  function playingOf({ session, prompts, cwd, readOnly }: Conversation) {
    const current = sessions.get(session)
    if (current?.prompts === prompts.length) return current
    const stage = openStage(file)
    const prompt = prompts.at(-1) ?? ''
    const take = beginTake(stage, {
      provider,
      session,
      prompt,
      cwd,
      readOnly,
      pid: process.pid,
      argv: [],
      slot: null,
    })
    const remaining = beats(stage, take.steps, cwd)
    const playing: Playing = { stage, take, prompts: prompts.length, remaining, hasReplied: false }
    sessions.set(session, playing)
    return playing
  }

  return async (body: string, headers: IncomingHttpHeaders, response: ServerResponse) => {
    const conversation = dialect.read(body, headers)
    const playing = playingOf(conversation)
    const { stage, take } = playing
    let reply: Reply | undefined

    function quotaHeaders(failure?: Failure) {
      const limit = failure?.kind === 'limit' ? failure.limit : null
      return dialect.quotaHeaders(readWindows(stage, provider, limit), take.billing, limit)
    }

    function startStream(): Send {
      response.writeHead(200, { 'content-type': 'text/event-stream', ...quotaHeaders() })
      return (type, data) =>
        response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
    }

    // The first reply carries all the turn's tokens, so that they add up however many follow.
    function replying() {
      reply ??= dialect.reply(
        startStream(),
        body,
        playing.hasReplied ? { input: 0, output: 0 } : take.tokens,
      )
      playing.hasReplied = true
      return reply
    }

    function fail(failure: Failure) {
      const answer = dialect.failure(failure)
      if ('events' in answer) {
        const send = startStream()
        for (const [type, data] of answer.events) send(type, data)
      } else {
        response.writeHead(answer.status, {
          'content-type': 'application/json',
          ...quotaHeaders(failure),
        })
        response.write(JSON.stringify(answer.body))
      }
    }

    for (;;) {
      const { value: beat, done } = await playing.remaining.next()
      // The CLI was killed, so this call never finishes.
      if (response.destroyed) return
      if (done) break
      if ('say' in beat) replying().say(beat.say)
      else if ('think' in beat) replying().think(beat.think)
      else {
        replying().act(beat, conversation.cwd)
        return void response.end()
      }
    }
    if (!take.finish) return

    const outcome = (playing.outcome ??= take.finish())
    if (outcome.kind === 'answer') replying().answer(outcome.answer)
    else if (outcome.kind === 'done') {
      replying().say(outcome.text)
      replying().stop()
    } else if (reply) reply.pause()
    else fail(outcome)
    response.end()
  }
}
