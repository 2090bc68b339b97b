/** "Ctrl ↵" or "⌘↵" for the accelerator `CmdOrCtrl+Enter`. */
export function formatShortcut(accelerator: string): string {
  const mac = window.downbeat.platform === 'darwin'
  const names: Record<string, string> = mac
    ? { CmdOrCtrl: '⌘', Shift: '⇧', Alt: '⌥', Enter: '↵' }
    : { CmdOrCtrl: 'Ctrl', Enter: '↵' }
  return accelerator
    .split('+')
    .map((key) => names[key] ?? key)
    .join(mac ? '' : ' ')
}
