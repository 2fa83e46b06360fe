import { Field, InputType, Int, ObjectType } from 'type-graphql'
import { describedEnum } from '../../graphql/enum.ts'
import { Payload } from '../../graphql/payload.ts'
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../graphql/relay/connection.ts'
import { Book } from '../books/book.types.ts'

const providers = {
  OPEN_LIBRARY: 'Open Library. Needs no key, and has no prices.',
  KAKAO: 'Kakao book search, for Korean books. Needs KAKAO_API_KEY.',
}

const BookProvider = describedEnum('BookProvider', 'A service that knows books.', providers)

@InputType({ description: 'A search at a provider.' })
export class ImportBooksInput {
  @Field(() => String, { description: 'Words of a title or a name, or an ISBN. Up to 500 characters.' })
  query!: string

  @Field(() => BookProvider, { defaultValue: 'OPEN_LIBRARY', description: 'Where to search.' })
  provider!: keyof typeof providers

  @Field(() => Int, {
    defaultValue: DEFAULT_PAGE_SIZE,
    description: `How many matches to take, from 1 to ${MAX_PAGE_SIZE}.`,
  })
  first!: number
}

@ObjectType({ description: 'The result of importing books.' })
export class ImportBooksPayload extends Payload {
  @Field(() => [Book], { description: "Every match in the provider's order, new or already known." })
  books!: Book[]

  @Field(() => Int, { description: 'How many of them this import added.' })
  createdCount!: number
}
