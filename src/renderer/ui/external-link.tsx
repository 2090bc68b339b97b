import type { MouseEvent, ReactNode } from 'react'
import { command } from '../state/use-command.ts'

/** Opens in the user's browser. Anything but an http(s) address is shown as plain text. */
export function ExternalLink({
  href,
  children,
}: {
  href?: string
  children?: ReactNode
}): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return <span>{children}</span>
  const open = (event: MouseEvent): void => {
    event.preventDefault()
    void command('desktop.openLink', { url: href })
  }
  return (
    <a href={href} title={href} className="link" onClick={open}>
      {children}
    </a>
  )
}
