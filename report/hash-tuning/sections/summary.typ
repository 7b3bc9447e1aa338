#import "/shared/paper.typ": *
#let (tuned, misses, price) = (facts.tuned, facts.misses, facts.price)

= Summary
Cloppert @cloppert used SimpleScalar to ask which processor, caches and compiler level suit three
hash functions. We repeat every experiment, complete the two that the paper could not run, and test
#data.claims.len() of its claims: #tally("agrees") hold, #tally("partly") hold in part and
#tally("differs") do not (@scorecard). Throughout, three figures with slashes are for MD5 /
RIPEMD-160 / SHA-1, on PISA unless we say Alpha. Our tables and figures have Roman numerals; Arabic
ones are the paper's.

- *The speedups.* With the paper's tuned machine and -O1 code, the hashes run #tuned.ours times as
  fast as unoptimised code on the default machine. The paper has #tuned.published (@headline).
- *#if tuned.mostly_compiler [Most of that is the compiler.] else [Compiler and hardware.]*
  Going from -O0 to -O1 is a factor of #tuned.compiler, and the hardware one of #tuned.hardware.
  Against the -O2 code that the paper names as its default, the speedups are #tuned.over_O2.
- *#if misses.instructions [Small caches miss on instructions, not on data.] else [What misses.]*
  With 8 KB for each, #misses.worst misses #misses.code times in the instruction cache and #misses.data
  times in the data cache.
- *Our own sweeps* choose #tuned.best_l1 for each L1 cache, an RUU of #tuned.best_ruu and
  #tuned.best_level. The speedups are then #tuned.best, at #tuned.best_cycles_per_byte cycles per byte.
- *Once size has a price*, the fastest machine we tried is #price.fastest.machine. By our estimates
  it runs at #price.fastest.speed times the speed of the paper's, in #price.fastest.area of the area.

#plot("headline", caption: [
  #if tuned.mostly_compiler [The compiler, not the hardware, makes most of the paper's speedups.]
  Each machine is tuned for all three hashes, and the baseline is -O0 code on the default one. The published figures (the paper's Table 4)
  stand in both panels. “-O1 alone” leaves the hardware at its default.
]) <headline>
