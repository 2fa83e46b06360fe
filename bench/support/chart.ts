import { writeFileSync } from 'node:fs'
import type { Result } from './load.ts'
import { figure } from './report.ts'

const [PANEL_WIDTH, PANEL_HEIGHT, LABEL_WIDTH, BAR_WIDTH, ROW] = [420, 170, 125, 220, 24]

/** One panel of bars for each workload, each on a scale of its own. */
export function drawChart(file: string, workloads: Map<string, Result[]>): void {
  const panels = [...workloads].map(([title, results], index) => {
    const most = Math.max(...results.map(({ perSecond }) => perSecond))
    const bars = results
      .toSorted((a, b) => b.perSecond - a.perSecond)
      .map(({ name, perSecond }, row) => {
        const [y, width] = [14 + row * ROW, Math.round((perSecond / most) * BAR_WIDTH)]
        return `<text x="${LABEL_WIDTH - 8}" y="${y + 13}" text-anchor="end">${name}</text>
          <rect x="${LABEL_WIDTH}" y="${y}" width="${width}" height="17" rx="2" fill="${name === 'Shelfgate' ? '#0f766e' : '#c4c9d1'}"/>
          <text x="${LABEL_WIDTH + width + 6}" y="${y + 13}">${figure(perSecond)}</text>`
      })
    const place = `translate(${16 + (index % 2) * PANEL_WIDTH} ${66 + (index >> 1) * PANEL_HEIGHT})`
    return `<g transform="${place}"><text x="${LABEL_WIDTH}" font-weight="bold">${title}</text>${bars.join('')}</g>`
  })
  const [width, height] = [2 * PANEL_WIDTH + 16, 48 + Math.ceil(panels.length / 2) * PANEL_HEIGHT]
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13" fill="#1f2937">
    <rect width="100%" height="100%" rx="8" fill="white"/>
    <text x="20" y="30" font-size="16" font-weight="bold">Requests a second on one core, with MariaDB</text>
    ${panels.join('\n')}</svg>`
  writeFileSync(file, svg.replace(/\n\s*/g, '\n') + '\n')
}
