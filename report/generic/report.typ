// The report of a study that names no template.
#import "/shared/paper.typ": *
#show: paper
// Settings make long words, which justify badly and must not be hyphenated.
#set par(justify: false)
#set text(hyphenate: false)

#if study.description != "" { wrappable(study.description) }

#if facts.sections.len() > 1 [
  = Summary
  #list(..facts.sections.map(each => [*#wrappable(each.title).* #wrappable(each.finding)]))
]

#for section in facts.sections [
  = #wrappable(section.title)
  #if section.description != "" { wrappable(section.description) }

  #wrappable(section.finding)

  #text(9.7pt, fill: faint)[#wrappable(section.setup) All runs are in #raw(section.csv).]

  #quirks(experiment: section.name)

  #for item in section.items {
    let show-item = if item.kind == "figure" { plot } else { data-table }
    show-item(item.name, caption: wrappable(item.caption))
  }
  #if section.wants_explanation and not study.simulator.builtin { unexplained }
]

= How to reproduce
#if "technology" in study.costs [
  Area, time and energy are first-order estimates for a #study.costs.technology process, not
  measurements.
]
#reproduce()
