// Published claims with the verdicts that the analysis computed.
#import "data.typ": *

// Each verdict has a word and a shape as well as a colour.
#let verdicts = (
  agrees: (word: "Agrees", sign: "●", colour: accent),
  partly: (word: "In part", sign: "◐", colour: rgb("#8A6100")),
  differs: (word: "Differs", sign: "○", colour: rgb("#B34700")),
  untested: (word: "Not tested", sign: "–", colour: faint),
)

#let badge(verdict) = {
  let (word, sign, colour) = verdicts.at(verdict)
  box(text(fill: colour, weight: "bold")[#text(font: sans, size: 0.85em, weight: "regular", sign) #word])
}

#let apostrophe = regex("(\\w)'")
#let prose(string) = string.replace(apostrophe, found => found.captures.first() + "’")

// How many claims got this verdict.
#let tally(verdict) = data.claims.filter(each => each.verdict == verdict).len()

// One claim, our evidence and the rule behind the verdict.
#let claim(name) = {
  let number = data.claims.position(each => each.claim == name)
  assert(number != none, message: "the analysis made no claim called " + name)
  let found = data.claims.at(number)
  let edge = 1.5pt + verdicts.at(found.verdict).colour
  block(width: 100%, breakable: false, stroke: (left: edge), inset: (left: 9pt, y: 2pt))[
    #set text(9.7pt)
    #metadata(name) <claim>
    *Claim #(number + 1).* #emph(prose(found.statement)) #badge(found.verdict). #prose(found.ours)
    #text(fill: faint)[Test: #prose(found.test)]
  ]
}

// All claims in one table, with the page that discusses each.
#let scorecard(caption: [The paper's claims against our results.]) = figure(kind: table, caption: caption, {
  set text(9pt)
  set par(justify: false, leading: 0.45em)
  let page-of(name) = context {
    let places = query(<claim>).filter(place => place.value == name)
    if places.len() > 0 { link(places.first().location(), str(places.first().location().page())) }
  }
  table(
    columns: (auto, 1fr, auto, auto, auto),
    align: (right, left, left, left, right),
    stroke: none,
    inset: (x: 0.5em, y: 0.33em),
    table.header(
      table.hline(stroke: 0.7pt),
      [], [*Claim*], [*In the paper*], [*Verdict*], [*Page*],
      table.hline(stroke: 0.4pt),
    ),
    ..for (number, each) in data.claims.enumerate(start: 1) {
      (str(number), prose(each.statement), each.where, badge(each.verdict), page-of(each.claim))
    },
    table.hline(stroke: 0.7pt),
  )
})
