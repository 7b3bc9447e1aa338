// Layout and prose. Every number and verdict comes from analysis.py through `facts`.
#import "/shared/blocks.typ": *
#show: paper.with(
  subtitle: [Bosselaers's 1997 measurements of the Pentium, redone with compiled code on a model],
  numerals: "I",
)
#let (lea, pipes, stacks) = (facts.at("lea", default: none), facts.pipes, facts.stacks)

= Summary
Bosselaers @bosselaers wrote six hashes of the MD4 family in assembly language so that both of the
Pentium's pipes stay busy, and gained about 15 % from its three-input add, `lea`. *His figures are
for hand-written x86 on a real processor. Ours are for compiled Alpha code on a model with similar
resources.* Of #data.claims.len() claims, #tallies (@scorecard). #numbering-note

- *Speed.* At #facts.clock MHz our hashes run at #facts.speeds Mbit/s, against
  #facts.published_speeds (@headline). They take #facts.instructions times the paper's instructions
  and #facts.slower times its cycles.
#if facts.extended [
  - *The three-input add* gains #lea.gain (#lea.mean on average), against the paper's #lea.published.
  - *A rotate*#if lea.rotate_is_worth_more [ *is worth more.* It] gains #lea.rotate. x86 has one and
    Alpha does not, so the paper had no cause to measure it.
]
- *The second pipe* gives a factor of #pipes.factor, against #pipes.published. If the machine may
  reorder the same instructions, that becomes #pipes.reordered_factor.

#plot("headline", caption: [
  Speed of the compression functions at #facts.clock MHz, with the code in cache. The published
  figures are the paper's Table 1.
]) <headline>

= Method
*Programs.* The hashes are portable C with their steps unrolled, compiled for Alpha at -O2. Alpha
lacks two things that the paper's code relies on, so we add them as extensions, with the same source
for the rounds. `rotate` replaces a mask, two shifts and an or. `lea` adds three registers, or two
and a 16-bit constant; x86’s takes all 32 bits, so MD5 needs one more instruction for each of its
constants. Code with both stands closest to the paper's, and code with `rotate` alone to the earlier
code that it improves on.

*Machine.* #timing-model The preset `pentium` decodes, issues and commits #option("issue:width")
instructions a cycle, in order, and has 8 KB caches for code and for data. Its twin
`pentium-one-wide` has one pipe, and the _speed-up factor_ is the twin's cycles divided by the
preset's. The paper assumes that code is in the cache, so our figures are for a perfect instruction
cache, with the real one beside them.

#cost-of-a-block The paper's figures for SHA-1 do include its byte swaps.

*Verdicts* are computed by the test printed with each claim, from the code with
#if facts.extended [both extensions] else [no extensions]. A figure within #facts.close of the
paper's counts as close, and a _gain_ is a speedup minus 1. That threshold is ours. “In part” means
that the test holds for some hashes and not for others.

= Speed and the three-input add
#claim("ranking")
#claim("proportions")

Two hashes are the most likely to move. Each step of MD5 waits for the one before, which leaves a
second pipe little to do unless the code is ordered with care. And SHA-1 is dear on x86, where it
swaps its bytes and keeps its message schedule in memory; ours counts no swaps and has more registers.

#if facts.extended [
  #data-table("table-1", caption: [
    The paper's Table 1: Mbit/s at #facts.clock MHz without and with the three-input add. Code sizes
    are in @figures.
  ])
] else { left-out[The paper's Table 1] }

#claim("fewer")
#claim("gain")
#claim("interlock")

#if facts.extended [
  With one pipe, where time follows the number of instructions, `lea` gains #lea.one_wide. With two,
  it gains only if the instruction that it removes had a cycle to itself, and that depends on the
  order of the rest. The author chose that order by hand. gcc schedules for another processor and
  knows nothing of the new instructions#if lea.losers != "" [, which is the likeliest reason that
  #lea.losers does not gain at all]. The paper's gain also has a part with no counterpart here: its
  earlier code added from memory in two cycles, and Alpha has no such instruction.
]

= The two pipes
@figures has the paper's Table 3 but for its two rows on pairing, which count the Pentium's own
rules for its U and V pipes.

#claim("cpi")
#claim("pipes")

Two things leave our second pipe idle. Unlike the author, the compiler does not pair each
instruction with an independent one. And SimpleScalar's in-order mode stops decoding after any instruction whose
input is not yet ready, which also holds back an independent one behind it. With that interlock off,
so that the machine finds its own order, the same code has a CPI of #pipes.reordered_cpi and a factor
of #pipes.reordered_factor.
#if pipes.order_explains [So the parallelism that the paper found is there, and order is what loses it.]

#claim("memory")

x86 has eight registers, so the paper's code reads a word of the message in every step and keeps
SHA-1’s schedule in memory. Alpha has 32, and much of both stays in them. Our references include
saving and restoring those registers.

#claim("fits")

#data-table("table-3", size: 8.5pt, caption: [
  The paper's Table 3 (shaded) and ours, for one block. “Factor” is the speed-up over one pipe.
]) <figures>

= Where the cycles go
#if stacks == none { unexplained } else [
  @stacks charges every cycle of the two-wide machine to one cause. With both extensions, useful work
  at two instructions a cycle is #stacks.useful of the time, and the largest loss is #stacks.losses.
  Without them and with the real cache, instruction misses take #stacks.misses of
  #stacks.worst’s cycles.

  #plot("cpi-stacks", caption: [
    CPI stacks for one block. The parts of a bar sum to its CPI, printed at its end. The extensions
    remove instructions, so faster code can have the higher CPI.
  ], placement: auto) <stacks>
]

= What carries over
#scorecard() <scorecard>

What follows from the hashes themselves can carry over from one machine to another: their order of
speed, their rough proportions, and how many instructions a three-input add saves. What follows from
the Pentium's pairing rules, its few registers and a schedule made by hand need not: the CPI, the
share of memory references, and the exact gain from `lea`. Our Mbit/s describe no real processor.
`snakemake --cores 8 host` times the same C on yours, and adds a section to this report.

#bibliography("references.yaml", title: [References], style: "ieee")

#show: appendix
= How to reproduce
#reproduce(command: "hashscalar run md4-family")
