import { type ReactNode, useState } from 'react'
import { agentSchema, PROVIDER_NAMES, providerSchema, splitAgent } from '../../shared/settings.ts'
import { Field, Input } from '../ui/fields.tsx'
import { Select } from '../ui/select.tsx'

const PROVIDERS = providerSchema.options.map((value) => ({ value, label: PROVIDER_NAMES[value] }))

interface AgentChoice {
  /** Undefined while it is the usual one. */
  other: string | undefined
  valid: boolean
  fields: ReactNode
}

export function useAgentFields(usual: string): AgentChoice {
  const [{ provider, model }, setAgent] = useState(splitAgent(usual))
  const agent = model ? `${provider}:${model}` : provider
  const valid = agentSchema.safeParse(agent).success
  const fields = (
    <div className="grid grid-cols-2 gap-3">
      <Field label="Agent">
        <Select
          options={PROVIDERS}
          value={provider}
          onChange={(next) => setAgent({ provider: next, model: null })}
        />
      </Field>
      <Field label="Model" hint={!valid && 'A model’s name has no spaces and no leading dash.'}>
        <Input
          placeholder="The CLI’s default"
          aria-invalid={!valid}
          value={model ?? ''}
          onChange={(event) => setAgent({ provider, model: event.target.value.trim() })}
        />
      </Field>
    </div>
  )
  return { other: agent === usual ? undefined : agent, valid, fields }
}
