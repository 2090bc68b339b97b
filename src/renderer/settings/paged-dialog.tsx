import { useState, type ReactNode } from 'react'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Tabs } from '../ui/tabs.tsx'

interface PagedDialogProps {
  title: string
  pages: Record<string, ReactNode>
  /** The footer's sentence about the page that is shown. */
  note: (page: string) => string
  onClose: () => void
}

export function PagedDialog({ title, pages, note, onClose }: PagedDialogProps): ReactNode {
  const tabs = Object.keys(pages).map((id) => ({ id, label: id }))
  const [page, setPage] = useState(tabs[0]?.id ?? '')
  const footer = (
    <>
      <p className="grow text-sm text-dim">{note(page)}</p>
      <Button onClick={onClose}>Done</Button>
    </>
  )
  return (
    <Dialog title={title} size="md" bare footer={footer} onClose={onClose} onSubmit={onClose}>
      <div className="flex h-130 min-h-0 flex-col">
        <Tabs label={title} tabs={tabs} value={page} onChange={setPage} listClassName="px-5">
          <div className="flex flex-col overflow-y-auto px-5 py-1">{pages[page]}</div>
        </Tabs>
      </div>
    </Dialog>
  )
}
