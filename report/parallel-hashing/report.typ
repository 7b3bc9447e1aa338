// Layout and prose. Every number and verdict comes from analysis.py through `facts`.
#import "/shared/blocks.typ": *
#show: paper.with(
  subtitle: [Nakajima and Matsui's 2002 study of the Pentium III, redone with compiled code on a model],
  numerals: "I",
)
#let (lanes, stacks) = (facts.at("lanes", default: none), facts.stacks)

= Summary
Nakajima and Matsui @nakajima hash two messages in the halves of the Pentium III's 64-bit MMX
registers, and a third in its ordinary ones. *Their figures are for hand-written x86 on a real
processor. Ours are for compiled Alpha code on a model with similar resources.* Of
#data.claims.len() claims, #tallies (@scorecard). #numbering-note

- *One message* costs #facts.single.ours cycles a byte, against #facts.single.paper (@headline).
#if facts.extended [
  - *Two messages* gain #lanes.two over one, against the paper's #lanes.paper_two.
  - *A third* helps #lanes.three_helps. It changes the speed by #lanes.three, against #lanes.paper_three.
]
- *Whirlpool* takes #facts.wide.ratio times as long as SHA-512 on a machine with 64-bit addition.
  The paper, without it, found them about equal.

#plot("headline", caption: [
  The cost of the compression functions with the code in cache. Lower is faster. The published
  figures are from the paper's Table 7.
]) <headline>

= Method
*Programs.* Each hash is one C source, compiled for Alpha at -O2 with a different type for its words:

+ _One message._ x86 rotates in one instruction and Alpha does not, so this code uses our `rotate`
  extension. “No rotate” is Alpha as it is.
+ _Two messages_, in the halves of a 64-bit register. The `packed` extension adds and shifts both
  halves. Like MMX it has no rotate, which takes two shifts and an or.
+ _Three messages._ Each operation of the second method is followed by the same one of the first.

SHA-512 and Whirlpool have 64-bit words and use the first method with no extension. They are compiled
at -O1, because at -O2 gcc's scheduling spills their state to memory.

*Machine.* #timing-model The preset `pentium3` has #option("res:ialu") integer ALUs, on which the
extensions run too, as MMX does. It has #option("res:memport") memory port, a window of
#option("ruu:size") instructions, and 16 KB caches for code and for data. The real processor handles
three operations a cycle; the model's widths must be powers of two, so it decodes and issues
#option("issue:width") and commits #option("commit:width"). One difference matters: the model works
out addresses on the ALUs, where the real processor has ports for them. We bound its effect with a
third ALU. The paper assumes that code is in the cache, so our figures are for a perfect instruction
cache, with the real one beside them.

#cost-of-a-block The paper leaves out padding too, but counts swapping bytes and merging two messages'
words, so its figures include a little more work than ours.

*Verdicts* are computed by the test printed with each claim. A figure within #facts.close of the
paper's counts as close, and a _gain_ is a speedup minus 1. That threshold is ours. “In part” means
that the test holds for some hashes and not for others.

= One message
@table-7 is the paper's Table 7 with our figures.
#if not facts.extended [On this simulator one message is hashed with no rotate instruction.]

#claim("single")
#claim("ranking")
#claim("chain")

A third ALU tells a chain from a shortage of units: it gains #facts.chain.md5 for MD5 and
#facts.chain.others for the other four. The paper's RIPEMD runs its two lines one after the other
for want of registers, while Alpha has enough for gcc to overlap them. And its SHA-1 owes its high
rate to loads and stores that run beside the arithmetic; with Alpha's registers there are fewer of
them, and each takes an ALU.

#figure(placement: auto, kind: table, caption: [
  The paper's Table 7 (shaded) and ours, by method (M.). Operations are for one pass over all of a
  method's messages, and cycles a block for one message. A store counts twice, as in the paper. Our
  “Code” is the compression function, and “Data” the whole program's constants and variables,
  without the stack. “Perfect” and “Real” are the instruction cache.
], data-table("table-7", size: 8pt)) <table-7>

= Two and three messages
#if facts.extended [
  #data-table("gains", caption: [
    What one method gains over another, in bytes a cycle. “Third ALU” compares the two
    methods on a machine with one more.
  ])
] else { left-out[Hashing several messages] }

#claim("two")
#claim("least")

#if facts.extended [
  The second message costs us #lanes.growth more operations than one, and the paper
  #lanes.paper_growth. An MMX instruction overwrites one of its operands, so a rotation needs a copy
  as well, and so does many a Boolean function. An Alpha instruction names its result apart. Against
  Alpha with no rotate at all, two messages gain #lanes.over_plain.
]

#claim("three")
#claim("saturated")

#if facts.extended [
  A third message can only use what two leave idle. With two, the paper's code keeps
  #lanes.paper_alus_used of its 2 ALUs busy, and ours #lanes.alus_used, addresses included. Ours also
  lacks the second register file that MMX brings: all three messages share Alpha's registers, and gcc
  needs #lanes.spilt more instructions than for the first two methods together, mostly to spill
  them. With a third ALU, the third message changes the speed by #lanes.third_alu.
]

#claim("fits")

= SHA-512 and Whirlpool
#claim("equal")
#claim("genuine")

These two claims go together. The Pentium III has no 64-bit addition, so its SHA-512 takes
#facts.wide.paper_operations operations a block, where Alpha takes #facts.wide.operations. Whirlpool
only looks up and combines, which MMX already does in 64 bits.

= Where the cycles go
#if stacks == none { unexplained } else [
  @stacks charges every cycle to one cause. The largest loss, as a share of the cycles, is:

  - with one message, #stacks.one\;
  - with two, #stacks.two\;
  - with three, #stacks.three.

  #plot("cpi-stacks", caption: [
    CPI stacks for one block, with the code in cache. The parts of a bar sum to its CPI, printed at
    its end. Useful work is a third of a cycle, by the commit width; two ALUs allow no less than a half.
  ]) <stacks>
]

= What carries over
#scorecard() <scorecard>

What follows from the hashes themselves can carry over from one machine to another: their order of
speed, MD5’s long chain, and the trade between a second message and a missing rotate. The size of
each gain need not. It depends on how many units one message leaves idle, and on x86’s two-operand
instructions and two small register files, and our machine differs in each. `snakemake --cores 8 host` times
the same C on your processor, with up to eight messages at once, and adds a section to this report.

#bibliography("references.yaml", title: [References], style: "ieee")

#show: appendix
= How to reproduce
#reproduce(command: "hashscalar run parallel-hashing")
