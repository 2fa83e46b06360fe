import { registerEnumType } from 'type-graphql'

/** A GraphQL enum whose values are their own names, from each name's description. */
export function describedEnum(name: string, description: string, values: Record<string, string>): object {
  const entries = Object.entries(values)
  const enumeration = Object.fromEntries(entries.map(([value]) => [value, value]))
  const valuesConfig = Object.fromEntries(entries.map(([value, description]) => [value, { description }]))
  registerEnumType(enumeration, { name, description, valuesConfig })
  return enumeration
}
