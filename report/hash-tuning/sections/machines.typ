#import "/shared/paper.typ": *
#let tuned = facts.tuned

= The tuned machines <machines>
#claim("caches-first")

#if facts.already_fit != none [
  The default instruction cache already holds our #facts.already_fit, which leaves a larger one
  little to gain.
]

The paper combines its best settings into a machine for each hash (its Table 3) and one for all three
(its Table 4). We simulate those, and also derive our own by rule: from each sweep, the point with the
fewest cycles, or the first listed within 0.1 % of it, and never `perfect` prediction. For all three
hashes we use the geometric mean. @settings lists the outcome.

#data-table("tuned-settings", size: 8.5pt, caption: [
  The paper's machines (shaded), and the best of our sweeps on each ISA. Blocks and bus are in bytes;
  the last two columns count integer and floating-point ALUs.
]) <settings>

The paper gives -O2 as its default, but against -O2 its Table 4 machine is worth #tuned.over_O2.
We therefore read its baseline as -O0 code on the default machine. @theirs and @ours split each
speedup into two factors: the _compiler's_, from -O0 to the chosen level on the default machine, and
the _hardware's_, from there to the tuned machine. On a logarithmic scale the compiler has
#tuned.compiler_share of Table 4’s gain.

#data-table("tables-3-4", size: 8.5pt, caption: [
  The paper's Tables 3 and 4 (shaded), and our runs of its machines. Speedup, over -O0 on the default
  machine, is the product of the next two columns.
]) <theirs>

#claim("speedups")
#claim("one-machine")

#if tuned.mostly_compiler and not tuned.all_close [
  Since the compiler makes most of each speedup, the likeliest cause of the remaining difference is
  the baseline: how slow the unoptimised code is, which depends on the source and the compiler.
]

Our own machine for all three differs in speed from the paper's by #tuned.best_gain. Like the paper's
method, ours tunes each setting with the others at their defaults, so it need not find the best
combination.

#data-table("tables-3-4-ours", size: 8.5pt, caption: [
  The same, with the best machines from our own sweeps.
]) <ours>
