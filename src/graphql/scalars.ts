import { GraphQLError, GraphQLScalarType, valueFromASTUntyped } from 'graphql'
import { z } from 'zod'

function textScalar<Inside>(
  name: string,
  description: string,
  rule: z.ZodType<Inside>,
  serialize: (value: Inside) => string,
): GraphQLScalarType<Inside, string> {
  const parseValue = (value: unknown): Inside => {
    const parsed = rule.safeParse(value)
    if (!parsed.success) throw new GraphQLError(`Expected a ${name}. ${description}`)
    return parsed.data
  }
  return new GraphQLScalarType({
    name,
    description,
    serialize: (value) => serialize(value as Inside),
    parseValue,
    parseLiteral: (node) => parseValue(valueFromASTUntyped(node)),
  })
}

/** Inside the gateway, milliseconds since 1970. */
export const DateTimeScalar = textScalar<number>(
  'DateTime',
  'An instant in ISO 8601 with an offset, such as "2027-03-01T09:00:00+09:00".',
  z.iso.datetime({ offset: true }).transform(Date.parse),
  (time) => new Date(time).toISOString(),
)

export const DateScalar = textScalar<string>(
  'Date',
  'A calendar day in the shop\'s time zone, such as "2027-03-01".',
  z.iso.date(),
  String,
)

/** A whole number is as exact as its string; a fraction in JSON is a float, and is refused. */
export const DecimalScalar = textScalar<string>(
  'Decimal',
  'An exact decimal number as a string, such as "12.50".',
  z.union([z.string().regex(/^-?\d+(\.\d+)?$/), z.int().transform(String)]),
  String,
)
