import { Field, ID, Int, ObjectType } from 'type-graphql'
import { Payload } from '../../graphql/payload.ts'
import { connectionOf } from '../../graphql/relay/connection.ts'
import { DateTimeScalar } from '../../graphql/scalars.ts'

@ObjectType({ description: 'Background work whose latest attempt failed.' })
export class FailedJob {
  @Field(() => ID, { description: 'For `retryJob`.' })
  id!: string

  @Field(() => String, { description: 'The kind of work, such as "send-webhook".' })
  name!: string

  @Field(() => Int, { description: 'How often it has been tried.' })
  attempts!: number

  @Field(() => String, { description: 'Why the latest attempt failed.' })
  error!: string

  @Field(() => DateTimeScalar, { description: 'When the latest attempt failed.' })
  failedAt!: number

  @Field(() => DateTimeScalar, { nullable: true, description: 'Null once it is given up.' })
  nextAttemptAt!: number | null
}

@ObjectType({ description: 'A page of failed jobs.' })
export class FailedJobConnection extends connectionOf(FailedJob) {}

@ObjectType({ description: 'The result of retrying a job.' })
export class RetryJobPayload extends Payload {
  @Field(() => ID, { nullable: true, description: 'The job that is now due; null when refused.' })
  retriedId?: string
}
