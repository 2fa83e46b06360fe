import { readFileSync } from 'node:fs'
import { buildSchema } from 'graphql'

const schema = buildSchema(readFileSync(new URL('../../schema.graphql', import.meta.url), 'utf8'))
const mutations = schema.getMutationType()!.getFields()

export const ROOT_FIELDS = Object.keys({ ...schema.getQueryType()!.getFields(), ...mutations })

export function mutationOf(name: string, input: object, fields = '', refusals: string[] = []) {
  const { type } = mutations[name]!.args[0]!
  const query = `mutation ($input: ${type}) { ${name}(input: $input) { ${fields} userErrors { code message } } }`
  return { query, variables: { input }, refusals }
}
