# Hilewitz, Yin and Lee (2008), "Accelerating the Whirlpool Hash Function Using Parallel Table Lookup
# and Fast Cyclical Permutation".
title: Whirlpool with parallel table look-up
report: whirlpool-ptlu
workloads: [whirlpool, sha512]
input: hamlet
isa: alpha
opt: O1   # the experiment `compiler` shows why not -O2
machine: single-issue

# With `repeat_block` a program compresses one block that many times. The difference of two such
# runs is the cost of the blocks, with start-up, I/O and padding taken out.
experiments:
  one-way:
    title: The two readings of the paper's baseline
    explain: true
    points: &one-way
      strict: {}
      one-per-cycle: {issue.width: 2}
    grid: &blocks
      input: [{corpus: hamlet, repeat_block: 32}, {corpus: hamlet, repeat_block: 96}]

  superscalar:
    title: Machines of 2, 4 and 8 ways (Table 1)
    explain: true
    grid:
      issue.width: [2, 4, 8]
      input: [{corpus: hamlet, repeat_block: 32}, {corpus: hamlet, repeat_block: 96}]
    derive: &k-way
      decode.width: issue.width
      commit.width: issue.width
      fetch.ifqsize: issue.width
      res.ialu: issue.width
      res.memport: issue.width // 2

  ptlu:
    title: The two modules (Tables 1 and 2)
    workloads: &modules [whirlpool-ptlu, whirlpool-ptlu128]
    extensions: [ptlu, ptlu128]
    explain: true
    points: *one-way
    grid: *blocks

  latency:
    title: The latency of ptrd (Appendix A)
    workloads: *modules
    extensions: [ptlu, ptlu128]
    set: {issue.width: 2}
    grid:
      issue.inorder: [false, true]
      ext.ptlu.lat: [1, 2, 4, 8, 16]
      input: [{corpus: hamlet, repeat_block: 32}, {corpus: hamlet, repeat_block: 96}]
    derive:
      ext.ptlu128.lat: ext.ptlu.lat

  compiler:
    title: Compiler levels
    set: {issue.width: 2}
    grid:
      opt: [O1, O2]
      input: [{corpus: hamlet, repeat_block: 32}, {corpus: hamlet, repeat_block: 96}]

  text:
    title: The whole of Hamlet, with tables in memory
    workloads: whirlpool
    set: {issue.width: 2}
    baseline: {issue.width: 2}

  text-superscalar:
    title: The whole of Hamlet, on machines of 2, 4 and 8 ways
    workloads: whirlpool
    grid:
      issue.width: [2, 4, 8]
    derive: *k-way
    baseline: {issue.width: 2}

  text-ptlu:
    title: The whole of Hamlet, with the modules
    workloads: *modules
    extensions: [ptlu, ptlu128]
    set: {issue.width: 2}
    baseline: {workload: whirlpool, issue.width: 2}

  # Twelve messages of one length, and a cache that holds a quarter of the tables.
  leak:
    title: Time against message, with tables in memory (section 7)
    workloads: whirlpool
    set: &small-cache {issue.width: 2, dl1.size: 4KB}
    baseline: *small-cache
    grid: &messages
      issue.inorder: [false, true]
      input:
        - {corpus: hamlet, offset: 12KB, bytes: 512}
        - {corpus: hamlet, offset: 24KB, bytes: 512}
        - {corpus: hamlet, offset: 36KB, bytes: 512}
        - {corpus: hamlet, offset: 48KB, bytes: 512}
        - {corpus: hamlet, offset: 60KB, bytes: 512}
        - {corpus: hamlet, offset: 72KB, bytes: 512}
        - {corpus: hamlet, offset: 84KB, bytes: 512}
        - {corpus: hamlet, offset: 96KB, bytes: 512}
        - {corpus: hamlet, offset: 108KB, bytes: 512}
        - {corpus: hamlet, offset: 120KB, bytes: 512}
        - {corpus: hamlet, offset: 132KB, bytes: 512}
        - {corpus: hamlet, offset: 144KB, bytes: 512}

  leak-ptlu:
    title: Time against message, with the modules (section 7)
    workloads: *modules
    extensions: [ptlu, ptlu128]
    set: *small-cache
    baseline: {workload: whirlpool, issue.width: 2, dl1.size: 4KB}
    grid: *messages
