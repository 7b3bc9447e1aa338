#import "/shared/paper.typ": *
#let method = facts.method
#let option(name) = method.options.at("-" + name)

= Method
*Programs.* MD5 @md5, RIPEMD-160 @ripemd and SHA-1 @sha are written in portable C, with the rounds
unrolled as in the reference implementations. Each reads _Hamlet_ (#method.input bytes) and prints
its digest, and a run counts only if that digest is right. The paper's sources, compiler and C
library were not available to us, so shapes can be compared and last digits cannot. The paper does
not name its instruction set; we use both of SimpleScalar's, PISA and Alpha. Code is compiled at -O2
unless we say otherwise.

*Machine.* The timing model is that of `sim-outorder` @simplescalar.
#if study.simulator.builtin [
  We ran it as #simulator-name, an independent implementation that is built to give the same statistics.
] else [The runs were made by #simulator-name.]
The default machine issues #option("issue:width") instructions a cycle, from a register update unit
(RUU) of #option("ruu:size") entries and a load-store queue (LSQ) of #option("lsq:size"). It has
#option("res:ialu") integer ALUs, #option("res:memport") memory ports and the #raw(option("bpred"))
predictor. Its instruction cache is #method.cache.il1\; its data cache #method.cache.dl1\; and its
unified L2 #method.cache.dl2. @default-machine shows how the hashes run on it.

#data-table("default-machine", caption: [
  The hashes on the default machine. A PISA instruction takes 8 bytes and an Alpha one 4.
]) <default-machine>

*Measures.* Speedup is the paper's Equation 2: at one clock rate, the baseline's cycles divided by
the machine's. A _gain_ is the speedup minus 1. The baseline is the default machine with -O2 code,
except in @compiler and @machines, where it runs -O0 code. Average memory access time (AMAT) is the
paper's Equation 1, with its constants:
$ "AMAT" = 1 + 6 dot "L1 misses" / "L1 accesses" + (6 + 30) dot "L2 misses" / "L1 accesses" $ <amat>
where the L1 counts add the instruction and the data cache. We also give AMAT from the latencies
that the machine really has.

*How we read the paper.* Three things have to be inferred. Its cache sizes are the two L1 caches
together, since the options that it prints for “256KB” make two caches of 128 KB; we state sizes in
the same way. Its Table 2 gives no block size, and we take the 64 bytes that it goes on to choose.
Its instruction set we take to be PISA: its Table 4 is typically a factor of #method.misfit.pisa
from our PISA results and #method.misfit.alpha from our Alpha ones.
#if method.closer != "PISA" [With these binaries that favours #method.closer, so weigh both columns.]

*Verdicts* are computed from the PISA runs, by the test printed with each claim. A change under
#method.none counts as no effect, one under #method.little as little, and a figure within
#method.close of the paper's as close. These thresholds are ours. “In part” means that the test
holds for some hashes or cases and not for others.
