// Layout and prose. Every number and verdict comes from analysis/ through `facts`.
#import "/shared/paper.typ": *
#show: paper.with(
  subtitle: [Cloppert's 2005 study, redone with a present-day compiler on two instruction sets],
  numerals: "I",
)

#include "sections/summary.typ"
#include "sections/method.typ"
#include "sections/processor.typ"
#include "sections/caches.typ"
#include "sections/compiler.typ"
#include "sections/machines.typ"
#include "sections/causes.typ"
#include "sections/discussion.typ"

#bibliography("references.yaml", title: [References], style: "ieee")

#show: appendix
= How to reproduce
#reproduce(command: "hashscalar run hash-tuning\nhashscalar run hash-tuning --simulator DIR   # with your own sim-outorder for each ISA")
