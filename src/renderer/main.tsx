import { createPortal, flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { messageOf } from '../shared/message-of.ts'
import { listenForActions } from './actions/listen.ts'
import { Shell } from './shell/shell.tsx'
import { connect } from './state/connect.ts'
import './styles/index.css'
import { ErrorBoundary } from './ui/error-boundary.tsx'
import { ErrorState } from './ui/states.tsx'
import { Toasts } from './ui/toasts.tsx'

const root = createRoot(document.getElementById('root') ?? document.body)

function showConsole(): void {
  // At once, so that the actions are on offer when this returns.
  flushSync(() =>
    root.render(
      <ErrorBoundary>
        <Shell />
        {createPortal(<Toasts />, document.body)}
      </ErrorBoundary>,
    ),
  )
}

function showFailure(error: unknown): void {
  root.render(
    <ErrorState
      title="Downbeat could not read its runs"
      message={messageOf(error)}
      onRetry={() => location.reload()}
    />,
  )
}

listenForActions(connect().then(showConsole, showFailure))
