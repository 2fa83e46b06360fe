import { Command } from 'commander'

export const exportFile = new Command('export')
