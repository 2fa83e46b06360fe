import { Command } from 'commander'
import { withShop } from './with-shop.ts'

export const migrate = new Command('migrate')
  .description('bring the database up to date, as every other command also does')
  .action(() => withShop(() => console.log('The database is up to date.')))
