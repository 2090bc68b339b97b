import {
  forecastInWords,
  type Formats,
  spendingInWords,
  splitInWords,
} from '../../../shared/forecast/words.ts'
import type { RunView } from '../../../shared/views/run.ts'
import { inDigits } from '../../../shared/views/tokens.ts'
import type { ReviewForecast } from '../forecast.ts'
import { type Line, paragraph, section, styled, table } from './text.ts'
import { moment } from './time.ts'

const FORMATS: Formats = { moment: (at) => moment(at, Date.now()), tokens: inDigits }

export function showForecast(run: RunView, atReview: ReviewForecast | null): Line[] {
  if (!atReview) return []
  const { forecast, split, others } = atReview
  const context = {
    tokens: run.tokens,
    maxTokens: run.settings.maxTokens,
    others,
    follows: !!run.queued?.after,
  }
  const { lines, notes } = forecastInWords(forecast, context, FORMATS)
  const offer = split && `${splitInWords(split, FORMATS)} To use this: downbeat split ${run.id}`
  return section('Will the quota last?', [
    ...lines.flatMap((line) => paragraph(line, '  ')),
    ...paragraph(notes.join(' '), '  ').map((line) => [styled('dim', line)]),
    ...paragraph(offer ?? '', '  '),
  ])
}

export function showSpending({ spending, endedAt }: RunView): Line[] {
  const rows = spending ? spendingInWords(spending, endedAt, FORMATS) : []
  return section(
    'Actual and predicted',
    table(
      rows.map(({ name, actual, predicted }) => [
        name,
        actual,
        styled('dim', `predicted ${predicted}`),
      ]),
      '  ',
    ),
  )
}
