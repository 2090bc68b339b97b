/** "840", "1.2k", "61k", "3.4M". */
export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(Math.round(tokens))
  const [amount, unit] = tokens < 999_500 ? [tokens / 1000, 'k'] : [tokens / 1e6, 'M']
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))}${unit}`
}
