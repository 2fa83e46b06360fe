import { writeFileSync } from 'node:fs'
import { lexicographicSortSchema, printSchema } from 'graphql'
import { gatewaySchema } from '../src/app.ts'

writeFileSync('schema.graphql', printSchema(lexicographicSortSchema(gatewaySchema())) + '\n')
