// Passages that the reports on the cost of a block have in common.
#import "paper.typ": *

#let option(name) = facts.options.at("-" + name)

#let tallies = {
  let counts = (
    agrees: ([holds], [hold]),
    partly: ([holds in part], [hold in part]),
    differs: ([does not hold], [do not hold]),
    untested: ([cannot be tested on this simulator], [cannot be tested on this simulator]),
  ).pairs().filter(((verdict, _)) => tally(verdict) > 0)
  counts.map(((verdict, words)) => [#tally(verdict) #words.at(int(tally(verdict) > 1))]).join([, ], last: [ and ])
}

#let numbering-note = [Our tables and figures have Roman numerals, and the paper's keep their own.]

#let cost-of-a-block = [
  *The cost of a block.* A program decodes one block of _Hamlet_ and compresses it many times. We
  run it with two counts and divide the difference of each statistic by the difference of the
  counts. That leaves one call of the compression function with warm caches, and takes out start-up,
  input, byte order and padding. A run counts only if every digest that it prints equals one worked
  out independently.
]

#let timing-model = [
  The timing model is that of SimpleScalar's `sim-outorder`#if study.simulator.builtin [, run by
  #simulator-name, an independent implementation that can add instructions].
]

// Stands in for what needs an extension, on a simulator that has none.
#let left-out(what) = emph[#what needs an extension that #simulator-name lacks, and is left out.]
