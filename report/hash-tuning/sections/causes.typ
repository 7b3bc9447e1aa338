#import "/shared/paper.typ": *
#let (stacks, price) = (facts.stacks, facts.price)

= Where the cycles go
#if stacks == none { unexplained } else [
  @stacks charges every cycle to one cause, for a machine from each of the paper's tables.

  #plot("cpi-stacks", caption: [
    CPI stacks on PISA, over the first #stacks.input of the text, in which first-time misses weigh
    more than in the whole. The parts of a bar sum to the
    run's CPI, printed at its end. The last machine runs different code, so compare its shape only.
  ]) <stacks>

  - *The paper's Table 1.* Mispredictions take #stacks.mispredictions of the cycles when branches are predicted
    not taken, and #stacks.default_mispredictions with the default predictor.
  - *Its Table 2.* With 16 KB of L1, instruction misses take #stacks.small_instruction_misses of the
    cycles and data misses #stacks.small_data_misses. @kinds sorts those misses by kind. On the
    default machine, instruction misses take #stacks.default_instruction_misses.
  - *Its Tables 3 and 4.* On the tuned machine, the largest loss left comes from #stacks.left:
    #stacks.left_share of the cycles. A machine with no
    limits but the programs' own dependences would be #stacks.headroom times as fast.

  #data-table("miss-kinds", size: 8.5pt, caption: [
    Misses by kind in the same runs. Hot code is the fewest bytes that hold 99 % of the executed
    instructions. A capacity miss is one that a fully associative cache of that size would also have.
  ]) <kinds>
]

= The best machine once size has a price
In the simulator a cache of 128 KB answers in one cycle and takes no room, so a sweep never finds a
cache too large. Here we price each machine for a #study.costs.technology.replace("nm", "\u{a0}nm") process. Caches and tables
take their area, access time and energy from CACTI, and the core from a first-order model. The clock
is as fast as the core and a one-cycle access to each L1 cache allow. These are estimates, so trust the
order of the machines more than the digits. Two things favour small caches: we do not pipeline a large
one, and the L2 and memory keep their latencies in cycles as the clock rises.

We try #price.machines variants of the paper's machine, with its -O1 code, its kind of cache and its
predictor, but the default window and ports, a small data cache, and a choice of instruction cache,
L2 and width (@front).

#plot("price", caption: [
  Time against area on PISA, as geometric means over the hashes. No other variant is both
  smaller and faster than one on the front. The knee is the front's best compromise.
  #if price.beaten [The paper's machine is not on the front.]
]) <front>

#claim("optimal")

The paper's caches allow a clock of #price.paper_clock GHz. The fastest variant is
#price.fastest.machine. At #price.fastest.clock GHz it has #price.fastest.speed times the paper's
speed, with #price.fastest.area of its area and #price.fastest.energy of its energy.
#if price.knee == price.fastest [It is also the knee of the front.] else [
  The knee is #price.knee.machine: #price.knee.speed times the speed in #price.knee.area of the area.
]

#data-table("price-front", caption: [
  The machines on the front, and the paper's Table 4 machine (shaded).
])
