import { readFileSync } from 'node:fs'
import { isIntrospectionType, lexicographicSortSchema, printSchema } from 'graphql'
import { describe, expect, it } from 'vitest'
import { gatewaySchema } from '../src/app.ts'

describe('the schema', () => {
  it('is the committed one; `npm run schema` rewrites that', () => {
    expect(readFileSync('schema.graphql', 'utf8')).toBe(
      printSchema(lexicographicSortSchema(gatewaySchema())) + '\n',
    )
  })

  it('describes every type, field, argument and enum value', () => {
    const undescribed = Object.values(gatewaySchema().getTypeMap())
      .filter((type) => !isIntrospectionType(type))
      .flatMap((type) => {
        const members = type.getValues?.() ?? Object.values(type.getFields?.() ?? {})
        const parts = [type, ...members, ...members.flatMap((member) => member.args ?? [])]
        return parts.filter((part) => !part.description).map((part) => `${type.name}: ${part.name}`)
      })
    expect(undescribed).toEqual([])
  })
})
