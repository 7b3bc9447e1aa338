# 21,120 valid machines: few enough to simulate in full, for scripts/benchmark_search.py.
workloads: ripemd160
input: {corpus: hamlet, bytes: 4KB}
isa: pisa
opt: O2

experiments:
  frontier:
    search:
      il1.size: [2KB, 4KB, 8KB, 16KB, 32KB, 64KB]
      dl1.size: [2KB, 16KB]
      l1.assoc: [1, 4]
      l1.block: [32, 64]
      issue.width: [1, 2, 4, 8]
      ruu.size: [8, 16, 32, 64]
      lsq.size: [4, 8, 16]
      res.ialu: [1, 2, 4, 8]
      res.memport: [1, 2]
      bpred: [bimod, comb]
    derive:
      decode.width: issue.width
      commit.width: issue.width
      fetch.ifqsize: max(2, issue.width)
      clock_ghz: 1 / max(il1.access_ns, dl1.access_ns)
    where: [lsq.size <= ruu.size, res.ialu <= issue.width]
    minimise: [time_s, area_mm2]
