import { Args, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql'
import type { Context } from '../../graphql/context.ts'
import type { PageArgs } from '../../graphql/relay/connection.ts'
import { localId } from '../../graphql/relay/global-id.ts'
import { keysetPage, type Keyset } from '../../graphql/relay/keyset.ts'
import { sql } from '../../platform/database/sql.ts'
import { andThen, type MaybeAsync } from '../../platform/maybe-async.ts'
import { blogById, blogTags, contentByPost, postById } from './blog.loaders.ts'
import { Blog, Post, PostConnection, PostsArgs } from './blog.types.ts'

export function findPost(ctx: Context, id: string): MaybeAsync<Post | null> {
  return ctx.load(postById, localId('Post', id))
}

export function listPosts(ctx: Context, blogId: number | null, args: PageArgs): MaybeAsync<PostConnection> {
  const newestFirst: Keyset = {
    sort: 'Post',
    scope: String(blogId),
    key: 'published_at',
    id: 'id',
    descending: true,
    tags: [blogTags.posts(blogId)],
    source: () => ({
      from: ctx.dialect.indexed('posts', blogId === null ? 'posts_by_date' : 'posts_by_blog_date'),
      where: [blogId !== null && sql`blog_id = ${blogId}`],
    }),
  }
  return keysetPage(ctx, newestFirst, args, postById)
}

@Resolver(() => Post)
export class PostResolver {
  @Query(() => PostConnection, { description: 'The posts of all blogs or of one, newest first.' })
  posts(@Args(() => PostsArgs) args: PostsArgs, @Ctx() ctx: Context): MaybeAsync<PostConnection> {
    return listPosts(ctx, localId('Blog', args.blogId ?? null, 'blogId'), args)
  }

  @FieldResolver(() => Blog, { description: 'The blog that published it.' })
  blog(@Root() post: Post, @Ctx() ctx: Context): MaybeAsync<Blog | null> {
    return ctx.load(blogById, post.blogId)
  }

  @FieldResolver(() => String, { nullable: true, description: 'Sanitized: safe to put into a page.' })
  contentHtml(@Root() post: Post, @Ctx() ctx: Context): MaybeAsync<string | null> {
    return andThen(ctx.load(contentByPost, post.rowId), (content) => content?.contentHtml ?? null)
  }
}
