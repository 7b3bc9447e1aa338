# yaml-language-server: $schema=study.schema.json
#
#   hashscalar plan study.yaml    checks this file and lists its points
#   hashscalar run study.yaml     writes results/study/report.pdf and runs.csv
#
# After an edit, only the new points are simulated.

title: Window and instruction cache for MD5 and SHA-1

workloads:
  - md5
  - sha1
  # Your own C, checked against the same source built for this machine:
  # - {name: mine, sources: [mine.c], args: [100], expect: native}

input: {corpus: hamlet, bytes: 16KB} # standard input; or the path of a file
isa: alpha                           # alpha, pisa, or [alpha, pisa]
opt: O2                              # O0, O1, O2, O3, O3-unroll, Os, or a list
machine: default                     # a preset, or the path of a sim-outorder .cfg

# A setting is a sim-outorder option with . for : (ruu.size), or a cache's size, block, assoc,
# policy or latency (il1.size, dl1.assoc, l2.block). Speedups are against `machine`.
experiments:
  window:
    grid: # every combination
      ruu.size: [8, 16, 32]
      lsq.size: [8, 16]
    where: lsq.size <= ruu.size

  one-at-a-time:
    each: # one setting changed, the rest left alone
      il1.size: [2KB, 4KB, 8KB]
      bpred: [nottaken, comb]
