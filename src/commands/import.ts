import { Command } from 'commander'

export const importFile = new Command('import')
