import type { ReactNode } from 'react'
import { evidenceInBrief } from '../../shared/evidence-in-brief.ts'
import type { Evidence } from '../../shared/views/evidence.ts'
import { Chip } from '../ui/chip.tsx'

const TONES = { shown: 'done', open: 'waiting', lacking: 'failed' } as const

export function EvidenceChip({ evidence }: { evidence: Evidence }): ReactNode {
  const brief = evidenceInBrief(evidence)
  return brief && <Chip tone={TONES[brief.standing]}>{brief.label}</Chip>
}
