// What the analysis computed. Strings from here are never read as markup.
#let data = json("/data.json")
#let facts = data.facts
#let study = data.study

#let accent = rgb("#0072B2")
#let faint = luma(95)
#let tint = luma(242)
#let text-width = 165mm
#let sans = "DejaVu Sans"

#let long-run = regex("\\S{28,}")

// Lets a long name or path wrap instead of running off the page. It may break at an empty box,
// which, unlike a zero-width space, stays out of text that is copied from the PDF.
#let wrappable(string) = {
  if string.len() < 28 { return string }
  let start = 0
  for run in string.matches(long-run) {
    [#string.slice(start, run.start)#run.text.clusters().chunks(7).map(array.join).join(box())]
    start = run.end
  }
  [#string.slice(start)]
}
