import { Args, Authorized, Ctx, Mutation, Query, Resolver } from 'type-graphql'
import type { Context } from '../../graphql/context.ts'
import { IdInput, Input, payload } from '../../graphql/payload.ts'
import { PageArgs } from '../../graphql/relay/connection.ts'
import { localId } from '../../graphql/relay/global-id.ts'
import { keysetPage } from '../../graphql/relay/keyset.ts'
import type { MaybeAsync } from '../../platform/maybe-async.ts'
import { failedJobById, latestFailures } from './failed-job.loaders.ts'
import { FailedJobConnection, RetryJobPayload } from './failed-job.types.ts'
import { retryJob } from './retry-job.ts'

@Resolver()
export class FailedJobResolver {
  @Authorized('staff')
  @Query(() => FailedJobConnection, {
    description: 'Jobs that wait for a retry or were given up, latest failure first. Staff only.',
  })
  failedJobs(@Args(() => PageArgs) args: PageArgs, @Ctx() ctx: Context): MaybeAsync<FailedJobConnection> {
    return keysetPage(ctx, latestFailures(ctx.dialect), args, failedJobById)
  }

  @Authorized('staff')
  @Mutation(() => RetryJobPayload, {
    description: 'Runs a failed job now, with all of its retries ahead again. Staff only.',
  })
  retryJob(@Input(IdInput) input: IdInput, @Ctx() ctx: Context): Promise<RetryJobPayload> {
    return payload(async () => {
      await retryJob(ctx.shop, localId('FailedJob', input.id, 'id'))
      return { retriedId: input.id }
    })
  }
}
