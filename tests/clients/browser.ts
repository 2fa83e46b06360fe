import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { chromium } from 'playwright-core'
import { onTestFinished } from 'vitest'

/** Without these, Chromium calls its maker's servers at every start. */
const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

/** A page that can reach only loopback. `faults` collects its exceptions and its tries to go elsewhere. */
export async function openPage(viewport = { width: 1280, height: 800 }) {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim()
  const browser = await chromium.launch({ executablePath, args: OFFLINE })
  onTestFinished(() => browser.close())
  const page = await browser.newPage({ viewport })
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  await page.route(
    ({ hostname }) => hostname !== '127.0.0.1',
    (route) => {
      faults.push(`Left loopback for ${route.request().url()}`)
      return route.abort()
    },
  )
  /** Saves a picture when SCREENSHOTS names a folder. */
  const screenshot = (name) =>
    process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) })
  return { page, faults, screenshot }
}
