import { ArrowDown } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import { useStore } from 'zustand'
import type { CallView } from '../../shared/views/task.ts'
import { Button } from '../ui/button.tsx'
import { Empty, ErrorState, Loading } from '../ui/states.tsx'
import { ShownCall } from './cut.tsx'
import { RowList } from './row-list.tsx'
import { toRows } from './rows.ts'
import { Search } from './search.tsx'
import { useFeed } from './use-feed.ts'

interface TranscriptProps {
  call: CallView
  /** Shown beside the search field, such as a choice among calls. */
  toolbar?: ReactNode
  /** Shown under the two. */
  caption?: ReactNode
}

/** What an agent said and did in one call. It fills the height left in a flex column. */
export function Transcript(props: TranscriptProps): ReactNode {
  return (
    <ShownCall value={props.call.id}>
      <CallTranscript key={props.call.id} {...props} />
    </ShownCall>
  )
}

function CallTranscript({ call, toolbar, caption }: TranscriptProps): ReactNode {
  const live = call.endedAt === null
  const feed = useFeed(call.id, live)
  const { pages, following, error } = useStore(feed.store)
  const rows = useMemo(() => toRows(pages.flatMap((page) => page.events)), [pages])
  const [match, setMatch] = useState<{ key: string } | null>(null)

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div className="flex shrink-0 items-center gap-2 px-4 pt-2.5 pb-1.5">
        {toolbar}
        <Search
          callId={call.id}
          onMatch={(found) => {
            if (found) void feed.around(found.cursor).then(() => setMatch({ key: found.key }))
            else setMatch(null)
          }}
        />
      </div>
      {caption}
      {error ? (
        <ErrorState message={error} onRetry={() => void feed.poll()} />
      ) : pages.length === 0 ? (
        <Loading />
      ) : rows.length === 0 ? (
        <Empty title={live ? 'The agent is starting' : 'The agent wrote nothing'} />
      ) : (
        <RowList feed={feed} rows={rows} live={live} following={following} match={match} />
      )}
      {!following && (
        <Button
          size="sm"
          className="absolute right-4 bottom-2 border-edge shadow-lg"
          onClick={() => void feed.follow()}
        >
          <ArrowDown />
          {live ? 'Follow' : 'Go to the end'}
        </Button>
      )}
    </div>
  )
}
