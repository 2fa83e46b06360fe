import { Command } from 'commander'
import { withProgress } from './progress.ts'
import { withShop } from './with-shop.ts'

export const reindex = new Command('reindex')
  .description('rebuild the search indexes while they serve; goes on where an interrupted run stopped')
  .option('--opensearch-only', "leave the database's own index as it is")
  .action(({ opensearchOnly }: { opensearchOnly?: true }) =>
    withShop(async (shop) => {
      const search = await import('../features/search/reindex.ts')
      const hasCluster = shop.settings.OPENSEARCH_URL !== undefined
      if (opensearchOnly && !hasCluster) throw new Error('--opensearch-only needs OPENSEARCH_URL.')
      if (!hasCluster) await search.forgetCluster(shop)
      if (!opensearchOnly && !(await search.isBuildingCluster(shop))) {
        await withProgress('Indexing in the database', (report) => search.rewriteDatabaseIndex(shop, report))
        console.log("The database's search index is rebuilt.")
      }
      if (hasCluster) {
        await withProgress('Indexing in OpenSearch', (report) => search.rebuildClusterIndex(shop, report))
        console.log('The OpenSearch index is rebuilt and live.')
      }
    }),
  )
