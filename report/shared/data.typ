// What the analysis computed. Strings from here are never read as markup.
#let data = json("/data.json")
#let facts = data.facts
#let study = data.study

#let accent = rgb("#0072B2")
#let faint = luma(95)
#let tint = luma(242)
#let text-width = 165mm
#let sans = "DejaVu Sans"

// Lets a long name, path or checksum wrap instead of running off the page.
#let wrappable(string) = string.replace(regex("\\S{28,}"), run => run.text.clusters().join("\u{200B}"))
