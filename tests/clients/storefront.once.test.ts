import { describe, expect, it, onTestFinished } from 'vitest'
import { isInstalled, startProcess } from '../support/servers.ts'
import { emptyShop } from '../support/shop.ts'
import { openPage } from './browser.ts'

const PATIENTLY = { timeout: 20_000 }

describe.runIf(isInstalled('chromium'))('the example storefront', () => {
  it(
    'scrolls, filters, draws, searches, likes and orders against the demo shop',
    { timeout: 180_000 },
    async () => {
      const env = { PATH: process.env.PATH, ...(await emptyShop()) }
      const command = [process.execPath, '--import', 'tsx', 'examples/storefront/start.ts']
      const storefront = await startProcess(command, /Storefront: (\S+)\s/, { env })
      onTestFinished(() => storefront.stop('SIGTERM'))
      const { page, faults, screenshot } = await openPage({ width: 1280, height: 968 })
      const gets = []
      page.on('request', (request) => request.url().includes('/graphql?') && gets.push(request.url()))
      const cards = page.locator('.card')

      await page.goto(storefront.url)
      await expect.poll(() => page.locator('.bestsellers li').count(), PATIENTLY).toBe(4)
      await cards.first().waitFor()
      await page.locator('.draw').waitFor()
      await screenshot('storefront')

      // Endless scroll reaches every product, each once.
      const total = Number(await page.locator('.toolbar small').innerText())
      expect(await cards.count()).toBeLessThan(total)
      const scrolled = () => page.mouse.wheel(0, 5000).then(() => cards.count())
      await expect.poll(scrolled, PATIENTLY).toBe(total)
      expect(new Set(await cards.evaluateAll((links) => links.map(({ href }) => href))).size).toBe(total)
      expect(gets.length).toBeGreaterThan(total / 12)
      expect(gets.filter((url) => !url.includes('sha256Hash') || url.includes('?query='))).toEqual([])

      await page.getByLabel('Brand').selectOption({ label: 'Slow Kettle' })
      await page.getByLabel('Sort').selectOption('PRICE_DESC')
      const prices = () => cards.locator('.row b').allInnerTexts()
      await expect.poll(prices, PATIENTLY).toEqual(['$32.00', '$17.00', '$15.00', '$14.00', '$8.00'])
      await page.getByLabel('Brand').selectOption('')

      await page.getByRole('button', { name: 'Enter today’s draw' }).click()
      await page
        .locator('.draw')
        .getByText(/You won|No luck/)
        .waitFor()

      const search = page.getByRole('searchbox')
      await search.fill('나무')
      await search.press('Enter')
      await expect
        .poll(() => cards.locator('h3').allInnerTexts(), PATIENTLY)
        .toEqual(['나무를 읽는 시간', '푸른 나무의 노래'])
      await search.fill('jane')
      const suggestion = page.getByLabel('Suggestions').getByText('Jane Eyre')
      await suggestion.waitFor()
      await screenshot('search')
      await suggestion.click()

      const like = page.getByRole('button', { name: 'Like' })
      const numberIn = async (locator) => Number(/\d+/.exec(await locator.innerText())[0])
      const [likes, wasLiked] = [await numberIn(like), (await like.getAttribute('aria-pressed')) === 'true']
      await like.click()
      await expect.poll(() => numberIn(like), PATIENTLY).toBe(likes + (wasLiked ? -1 : 1))

      // The gateway takes the order, and its answer is lost on the way. The retry must not buy again.
      const stock = await numberIn(page.getByText('in stock'))
      const lost = []
      await page.route('**/graphql', async (route) => {
        const response = await route.fetch()
        const order = (await response.json()).data?.placeOrder?.order
        if (!order || lost.length > 0) return route.fulfill({ response })
        lost.push(order)
        return route.abort()
      })
      await page.getByLabel('Quantity').selectOption('2')
      await page.getByRole('button', { name: 'Order for $22.00' }).click()
      await page.getByText('Ordered for $22.00').waitFor()
      expect(lost).toHaveLength(1)
      expect(await numberIn(page.getByText('in stock'))).toBe(stock - 2)
      await screenshot('product')

      await page.setViewportSize({ width: 375, height: 1200 })
      await screenshot('product-phone')
      await page.getByRole('link', { name: 'The Reading Room' }).click()
      await cards.first().waitFor()
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375)
      await screenshot('storefront-phone')
      expect(faults).toEqual([])
    },
  )
})
