export interface Identity {
  guidKey: string
  linkKey: string
}

/**
 * Pairs each post of a feed with the stored post that it is, if any. A guid names a post, unless the blog
 * gives it to several: then the link tells them apart.
 */
export function matchPosts<Post extends Identity, Stored extends Identity>(
  posts: readonly Post[],
  stored: readonly Stored[],
): { post: Post; stored: Stored | undefined }[] {
  const storedByGuid = byGuidAndLink(stored)
  const postsByGuid = byGuidAndLink(posts)
  return posts
    .filter((post) => postsByGuid.get(post.guidKey)!.get(post.linkKey) === post)
    .map((post) => {
      const candidates = storedByGuid.get(post.guidKey)
      const isUnique = candidates?.size === 1 && postsByGuid.get(post.guidKey)!.size === 1
      return { post, stored: isUnique ? [...candidates.values()][0] : candidates?.get(post.linkKey) }
    })
}

/** Of two with the same guid and link, the first is kept. */
function byGuidAndLink<Post extends Identity>(posts: readonly Post[]): Map<string, Map<string, Post>> {
  const byGuid = new Map<string, Map<string, Post>>()
  for (const post of posts.toReversed()) {
    byGuid.set(post.guidKey, (byGuid.get(post.guidKey) ?? new Map<string, Post>()).set(post.linkKey, post))
  }
  return byGuid
}
