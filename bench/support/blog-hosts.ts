// Twenty stand-in hosts of fifty blogs each, as a process of their own. GET /day/N moves all of them to day N.
import { item, rss, startBlogHost } from '../../tests/blogs/blog-host.ts'

export const BLOGS = 1000
export const HOSTS = 20
export const POSTS = 20

/** Each day, one blog in twenty gains a post and edits the one before. */
export const postsGained = (blog: number, day: number) =>
  Math.floor((day + (Math.floor(blog / HOSTS + blog) % 20)) / 20)

export const titleOf = (blog: number, n: number, newest: number) =>
  `${blog}-${n}${n === newest ? ', a draft' : ''}`

const paragraph = (n: number) =>
  `<p class="body">Paragraph ${n} of a post, with <a href="/notes/${n}">a link</a>, some <em>stress</em> &amp; 조금의 한국어. ${'The tide came in over the orchard wall. '.repeat(4)}</p>`

/** About 3 kB of HTML a post. */
const BODY = `<![CDATA[<img src="cover.png" alt="">${Array.from({ length: 10 }, (_, n) => paragraph(n)).join('')}]]>`

function feedOf(blog: number, newest: number, count = POSTS): Buffer {
  const post = (n: number) =>
    item(`${blog}-${n}`, {
      title: titleOf(blog, n, newest),
      pubDate: new Date(Date.UTC(2020, 0, n, 0, blog)).toUTCString(),
      description: BODY,
    })
  return Buffer.from(
    rss(Array.from({ length: count }, (_, age) => post(newest - age))).replace(
      '<rss',
      '<rss xml:base="https://blog.example/"',
    ),
  )
}

if (process.argv[2] === 'serve') {
  const hosts = await Promise.all(Array.from({ length: HOSTS }, () => startBlogHost({ delayMs: 50 })))
  const versions = new Map<number, number>()
  for (let day = 0; day < 1000; day++) {
    hosts[0]!.pages[`/day/${day}`] = (_request, response) => {
      for (let blog = 0; blog < BLOGS; blog++) {
        const newest = POSTS + postsGained(blog, day)
        if (versions.get(blog) !== newest) hosts[blog % HOSTS]!.pages[`/${blog}`] = feedOf(blog, newest)
        versions.set(blog, newest)
      }
      response.end()
    }
  }
  // Just under the limit of 5 MB.
  const count = Math.floor((5 * 2 ** 20) / (Buffer.byteLength(BODY) + 250))
  hosts[0]!.pages['/largest'] = feedOf(BLOGS, count, count)
  console.log(`hosts ${hosts.map(({ host }) => host).join()} `)
}
