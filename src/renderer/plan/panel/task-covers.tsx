import { memo, type ReactNode } from 'react'
import type { Plan } from '../../../shared/plan/schema.ts'
import { Checkbox } from '../../ui/fields.tsx'
import { Section } from '../../ui/section.tsx'
import { Prose } from '../prose.tsx'

interface TaskCoversProps {
  requirements: Plan['requirements']
  covers: string[]
  onChange: (covers: string[]) => void
}

export const TaskCovers = memo(function TaskCovers({
  requirements,
  covers,
  onChange,
}: TaskCoversProps): ReactNode {
  if (requirements.length === 0) return null
  return (
    <Section title="Covers">
      {requirements.map(({ id, text }) => (
        <Checkbox
          key={id}
          label={
            <span className="min-w-0 wrap-anywhere">
              <Prose text={`${id} ${text}`} />
            </span>
          }
          checked={covers.includes(id)}
          onChange={(ticked) =>
            onChange(ticked ? [...covers, id] : covers.filter((other) => other !== id))
          }
        />
      ))}
    </Section>
  )
})
