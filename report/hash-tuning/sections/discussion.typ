#import "/shared/paper.typ": *
#let option(name) = facts.method.options.at("-" + name)
#let judged(verdict) = data.claims.enumerate(start: 1).filter(((_, each)) => each.verdict == verdict)
#let numbers(verdict) = judged(verdict).map(((number, _)) => str(number)).join(", ", last: " and ")
#let listed(verdict) = list(..judged(verdict).map(((number, each)) => [
  _Claim #number: #prose(each.statement)_ #prose(each.ours)
]))

= Discussion
== Where we agree
#if tally("agrees") == 0 [No claim holds in full.] else [
  These claims hold as stated, with new code and a new compiler: #numbers("agrees").
]
#if tally("partly") > 0 [These hold for some hashes or cases only: #numbers("partly").]
@scorecard gives the page of each one's evidence.

#scorecard() <scorecard>

== Where we do not
#if tally("differs") == 0 [No claim fails outright.] else { listed("differs") }

Results on small caches hang on a few kilobytes of code size, and those on static prediction on a few
loops. Both change with the source, the compiler and the instruction set, as the Alpha columns show.
PISA's 8-byte instructions were designed for experiment, not for density, and make code about twice the size of
Alpha's. So the cliff where a compression function outgrows the instruction cache carries over to real
processors, but the cache size at which it comes does not.

== Errata
These are slips in the paper, or traps in the simulator that it fell into.

+ *The baseline of Tables 3 and 4* is not stated, and the default of -O2 gives #facts.tuned.over_O2
  for Table 4 (@machines).
+ *Table 1’s “speedup”* reads as Equation 2 minus 1. Its `taken` column is a second not-taken predictor,
  and its `perfect` column is not a bound.
+ *The bus width is in bytes.* The default is #option("mem:width"), and the “32-bit” bus of
  `-mem:width 32` is 256 bits wide.
+ *The “128-bit” blocks* are 128 bytes. They work once the L2’s block is at least as large.
+ *The L2 can be removed* with exactly the options that the paper names, `-cache:il2 none -cache:dl2 none`.
  It stays if only the first is given, or if they follow the program's name.
+ *Memory latency is not 30 cycles.* The TLB's miss latency is #option("tlb:lat")\; memory delivers
  an L2 block in #facts.method.memory_latency. Latencies do not add up as @amat has them.
+ *The formula given for Figure 1* is a hit rate, while the figure shows a miss rate.
+ *`-res:mempport`*, in the final command line, is a misspelling of `-res:memport` that the simulator refuses.
+ *The conclusion cites Table 1* for access times, which are in Table 2.

== Quirks of the simulator that affect this study
#if study.warnings == () [No known quirk of SimpleScalar affects these experiments.] else { quirks() }
