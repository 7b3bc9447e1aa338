title: Can a next-line prefetcher replace the big instruction cache?
description: >
  The unrolled hashes run straight through more code than a small cache holds, so every block
  misses, and always the next one. Speedups are against a 128 KB cache without a prefetcher.
workloads: [md5, sha1, ripemd160]
input: {corpus: hamlet, bytes: 32KB}
isa: [pisa, alpha]
opt: O2

experiments:
  prefetch:
    set: {l1.block: 64}
    grid:
      il1.size: [1KB, 2KB, 4KB, 8KB, 16KB, 32KB]
      cache.il1prefetch: [none, nextline]
    baseline: {il1.size: 128KB, l1.block: 64}
