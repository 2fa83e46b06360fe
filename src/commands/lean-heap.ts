import { setFlagsFromString } from 'node:v8'

/** By default V8 lets a heap grow to four times what is alive in it before it collects. */
export function keepHeapLean(): void {
  setFlagsFromString('--heap-growing-percent=30')
}
