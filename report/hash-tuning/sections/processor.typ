#import "/shared/paper.typ": *
#let (prediction, window) = (facts.prediction, facts.window)

= The processor
== Units, bus, ports and window
@processor varies one resource at a time. @changes puts the steps that the paper describes beside
its figures, where it gives any.

#plot("processor", caption: [
  One resource at a time, on PISA. Against the default machine, no point gains more than
  #facts.sweeps.best, and the worst loses #facts.sweeps.worst. Each panel has its own scale.
]) <processor>

#data-table("processor-changes", caption: [Gain from each change, in percent.]) <changes>

#claim("alus")
#claim("bus")
#claim("ports")
#claim("ruu")

On Alpha, doubling the RUU gives #window.alpha.
#if window.alpha_agrees [
  So the same C does show the paper's effect on the other instruction set. How much a window gains
  depends on how far apart the compiler has put independent instructions, and that is the likeliest
  cause of the difference.
]

== Branch prediction
#data-table("table-1", caption: [
  The paper's Table 1 (shaded) and ours: the gain over `bimod`, and the share of branch directions
  predicted right, both in percent.
]) <table-1>

#claim("prediction")
#claim("static-prediction")

The rounds are unrolled, so most branches close the short loops that read and pack the input. There
is one every #prediction.per_branch instructions.
#if prediction.far != none [
  What a static predictor loses therefore depends on how those loops are written and compiled, which
  is the likeliest reason that we differ from the paper for #prediction.far.
]

Two columns of @table-1 do not mean what they say. SimpleScalar's `taken` never sends fetch to the
branch's target, so it is right as often as `nottaken`: #prediction.taken_accuracy against
#prediction.nottaken_accuracy. And `perfect` corrects fetch only at dispatch, so it is no upper
bound#if prediction.beats_perfect != none [: `comb` beats it on #prediction.beats_perfect].
