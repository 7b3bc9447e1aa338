// Layout and prose. Every number and verdict comes from analysis/ through `facts`.
#import "/shared/blocks.typ": *
#show: paper.with(
  subtitle: [Hilewitz, Yin and Lee's 2008 instructions, built into the simulator and measured again],
  numerals: "I",
)
#let (speed, rounds, leak, stacks) = (facts.speed, facts.rounds, facts.leak, facts.stacks)
#let (wide, ptlu) = (speed.wide, speed.at("ptlu", default: none))

= Summary
Whirlpool spends its time on table look-ups. Hilewitz, Yin and Lee @hilewitz give a processor a
module that does eight or sixteen at once (PTLU), and find it better than a wider processor. We add
their instructions to Alpha and write Whirlpool with them. Of #data.claims.len() claims, #tallies
(@scorecard). Figures with slashes are for PTLU-64 / PTLU-128, or for 2 / 4 / 8 ways. #numbering-note

#if facts.extended [
  - *PTLU* takes #ptlu.one-per-cycle cycles a byte, against the paper's #ptlu.paper. Over the
    whole text, with input and padding, it takes #ptlu.text.
  - *Its speedup* is #ptlu.one-per-cycle_speedup, or #ptlu.strict_speedup by a stricter reading of
    the paper's one-way machine, against #ptlu.paper_speedup (@headline). Our baseline runs #rounds.fewer fewer instructions a round than the paper's; over the paper's own,
    the speedup would be #speed.over_published_baseline.
]
- *Wider machines* take #wide.one-per-cycle cycles a byte, against #wide.paper. Over the whole text
  they take #wide.text.
- *Time depends on the message* by up to #leak.tables cycles when the tables are in a small
  cache#if facts.extended [, and by #leak.modules cycles with PTLU].

#plot("headline", caption: [
  Speedup of Whirlpool's compression function. The published figures are the paper's Table 1, and
  ours are for the two readings of its one-way machine.
]) <headline>

= Method
*Programs.* The baseline is C with eight tables of 2 KB, compiled for Alpha at -O1. The PTLU versions
load the tables with `ptw` at start-up. In each round the 64-bit one shifts the columns with three
steps of eight `check` instructions, and replaces each row with one `ptrd`. The 128-bit one holds two
rows in a register. The paper gives its counts but not its sequence; ours gathers the bytes with
`byteperm`, moves them with two steps of `check`, and puts them in place with `byteperm`, which comes
to the same counts. `ptrd` takes two cycles on a unit of its own, and the permutations one on an ALU.

*Machines.* #timing-model The paper used it too, but gives no options. Our $k$-way machine decodes,
issues and commits $k$ instructions a cycle, and has $k$ ALUs and $k slash 2$ memory ports. All have a
window of #option("ruu:size") instructions and the default caches and predictor.

*Two readings of “one way”.* In SimpleScalar a load or store takes two issue slots. A _strict_
one-way machine therefore cannot finish an instruction in every cycle, and needs
#speed.baseline.strict cycles a byte. With a second issue slot and all else single, it runs _one per
cycle_ and needs #speed.baseline.one-per-cycle. The paper's baseline works out to
#speed.baseline.paper (its PTLU-64 rate times that speedup), which is its estimate of 640
instructions a round at one a cycle. So we lead with the second reading, and give both. Each applies
to the PTLU machines too.

#cost-of-a-block The paper does not say what its figures include, so we also give whole runs over the
text. There the baseline puts its words together from bytes, which with input costs #speed.input
cycles a byte; the PTLU versions load whole words. Speedups are for a block, where that plays no part.

*Verdicts* are computed by the test printed with each claim. A figure within #speed.close of the
paper's counts as close. That threshold is ours. “In part” means that the test holds in some cases.

= Instructions
#data-table("rounds", caption: [
  Instructions in a round, and the cost of a block at one instruction a cycle. A round is what the
  loop repeats, to within one instruction, and includes the loop's counter and branch.
])

#claim("round")
#claim("tables")

The paper allows a “typical RISC processor” three instructions to turn a byte into an address: a
shift, a mask and an add. Alpha needs two, `extbl` and `s8addq`. So our baseline is the stronger, and
PTLU's speedup over it the smaller.

*A trap.* At -O2, gcc schedules the round before it allocates registers, runs out of them, and spills.
A block then takes #rounds.O2 times the cycles (#rounds.O2_sha512 for SHA-512), which would inflate
PTLU's speedup by as much. That is why this study uses -O1.

= Speed
#data-table("rates", caption: [
  Whirlpool's cycles a byte. The paper states the last two; the others follow from its speedups.
  “Ours” is at one instruction a cycle. The strict reading changes only the one-way machines.
])

#claim("rate")
#claim("wide-rate")

#if facts.extended [
  What remains for PTLU is the work around the rounds: the loop, loading the block and the state,
  saving registers, and feeding forward. A whole run adds reading the input and calling the function.
]
The wider machines run the baseline's code, with its #rounds.fewer fewer instructions. Over the whole
text, putting words together from bytes gives some of that back.

#data-table("table-1", caption: [The paper's Table 1, and ours under both readings of one way.])

#claim("wide-speedup")
#claim("speedup")
#claim("beats-wide")

== SHA-512
#data-table("table-2", caption: [
  The paper's Table 2. The shaded rows are real processors, which it quotes from others. Our SHA-512
  has no rotate instruction, as Alpha has none.
])

#claim("beats-sha")

== Where the cycles go
#if stacks == none { unexplained } else [
  At one instruction a cycle, #stacks.useful of the time is useful work, with PTLU or without
  (@stacks). So the modules gain by removing instructions, not stalls. On the other machines that run
  the baseline, the largest loss is #stacks.losses. The tables fill the 16 KB data cache, and its
  misses take at most #stacks.data of the cycles.

  #plot("cpi-stacks", caption: [
    CPI stacks for one block of Whirlpool. The parts of a bar sum to its CPI, printed at its end.
  ], placement: auto) <stacks>
]

== The latency of a look-up
#if facts.extended [
  #data-table("latencies", caption: [Cycles a byte as `ptrd` gets slower, on one way with two issue slots.])
] else { left-out[This sweep] }

#claim("latency")

= The side channel
Which entries of a table a hash reads depends on its input, and so on any key in it. If some of
them miss in the cache, the time gives that away. We hash #leak.messages different passages of
#leak.length bytes each, with a data cache of #leak.cache for 16 KB of tables, and time whole runs.
The simulator has no noise, so any difference comes from the message.

#plot("leak-by-message", caption: [
  Cycles for each message, less those of the fastest message with the same code. The panels have
  different scales: a machine that issues out of order hides most of each miss.
])

#data-table("leak-ranges", caption: [The range over the #leak.messages messages.])

#claim("leak")

This tests for the channel and is no attack: we recover no key, and model no other process in the
cache.

= What the modules cost
The paper compares each module with a two-way cache of the same capacity and 64-byte lines. We price
both from CACTI's figures for a #study.costs.technology process, a module as eight or sixteen
separate memories of 256 words.

#data-table("appendix-a", caption: [
  The paper's Appendix A. Ours are estimates, and leave out the tree of exclusive ors that the paper
  synthesised and included.
])

#claim("cost")

The tables need no tags and are each small, which saves time. But each needs a decoder and sense
amplifiers of its own, which costs area. Our figures are from CACTI 7, and the paper's from 4.2. The
missing tree would add to both figures: it may take #facts.cost.spare_ns ns before a module is as slow
as the cache.

= What carries over
#scorecard() <scorecard>

The paper and we use the same timing model and instruction set, so these figures can be compared
more closely than those from real processors. What it leaves open is its baseline: its code, and
what one way means. The modules' rates depend little on either, while every speedup depends on both.
A rate is therefore the safer figure to quote.

#bibliography("references.yaml", title: [References], style: "ieee")

#show: appendix
= How to reproduce
#reproduce(command: "hashscalar run whirlpool-ptlu")
