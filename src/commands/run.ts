import { Command } from 'commander'

export const run = new Command('run')
