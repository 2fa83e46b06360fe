import { describe, expect, it, onTestFinished } from 'vitest'
import { isInstalled, startGatewayProcess } from '../support/servers.ts'
import { emptyShop, startShop } from '../support/shop.ts'
import { openPage } from './browser.ts'
import { call, get } from './wire.ts'

const BROWSER = { accept: 'text/html,application/xhtml+xml,*/*;q=0.8' }

it('goes to a browser only, holds no token outside the demo, and is closed to other origins', async () => {
  const shop = await startShop()
  const { text, headers } = await call(shop.url, { headers: { ...BROWSER, origin: 'https://other.example' } })
  expect(text).toContain('<title>Shelfgate playground</title>')
  expect(text).not.toMatch(/data-(member|staff)/)
  expect(headers['access-control-allow-origin']).toBeUndefined()
  expect((await get(shop, { query: '{ __typename }' }, BROWSER)).data).toEqual({ __typename: 'Query' })
})

describe.runIf(isInstalled('chromium'))('in Chromium', () => {
  async function run(page, tab) {
    await page.getByRole('tab', { name: tab }).click()
    await page.locator('.graphiql-execute-button').click()
    await page.getByRole('menuitem', { name: tab, exact: true }).click()
  }

  it("runs the demo's tabs with their ids and tokens filled in, and no network", async () => {
    const demo = await startGatewayProcess(await emptyShop(), { command: 'demo' })
    onTestFinished(() => demo.stop())
    const { page, faults, screenshot } = await openPage()
    await page.goto(new URL('/', demo.url).href)
    const result = page.locator('.result-window')

    await run(page, 'Products')
    await result.getByText('"likeCount"').first().waitFor()
    await screenshot('playground')
    await page.reload()
    await run(page, 'Like')
    await result.getByText('"viewerHasLiked": true').waitFor()
    await run(page, 'Staff')
    await result.getByText('"nodes"').waitFor()
    expect(faults).toEqual([])
  })

  it('opens on an empty shop', async () => {
    const { page, faults } = await openPage()
    await page.goto((await startShop()).url)
    await run(page, 'Products')
    await page.locator('.result-window').getByText('"nodes": []').waitFor()
    expect(faults).toEqual([])
  })
})
