import { Command } from 'commander'

export const seed = new Command('seed')
