import { Command } from 'commander'

export const reindex = new Command('reindex')
