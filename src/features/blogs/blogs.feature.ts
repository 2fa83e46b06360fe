import type { Feature } from '../../graphql/feature.ts'
import { BlogResolver, findBlog } from './blog.resolver.ts'
import { collectBlogs } from './collect-blogs.ts'
import { findPost, PostResolver } from './post.resolver.ts'

export const blogs: Feature = {
  resolvers: [BlogResolver, PostResolver],
  nodes: { Blog: findBlog, Post: findPost },
  jobs: [collectBlogs],
}
