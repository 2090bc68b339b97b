import { Component, type ReactNode } from 'react'
import { messageOf } from '../../shared/message-of.ts'
import { ErrorState } from './states.tsx'

/** Keeps a fault in one part of the window from blanking the rest. Give it a `key` to reset it. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state: { message: string | null } = { message: null }

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) }
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children
    return (
      <ErrorState
        message={`${this.state.message}\nYour runs are not affected, and what you typed is saved.`}
        onRetry={() => location.reload()}
      />
    )
  }
}
