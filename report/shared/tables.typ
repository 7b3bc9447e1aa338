#import "data.typ": *

#let heavy = 0.7pt
#let light = 0.3pt + luma(150)

// Neighbouring columns of one group, as (group, first column, number of columns).
#let spans(columns) = {
  let found = ()
  for (index, column) in columns.enumerate() {
    if found.len() > 0 and found.last().at(0) == column.group {
      found.last().at(2) += 1
    } else {
      found.push((column.group, index, 1))
    }
  }
  found
}

#let group-row(columns) = {
  if columns.all(column => column.group == "") { return () }
  // The rule is placed, not laid out: a full-width block would stretch the columns under it.
  let rule = place(bottom, dy: 0.33em, line(length: 100%, stroke: light))
  spans(columns).map(((group, _, count)) => table.cell(
    colspan: count,
    align: center + bottom,
    if group != "" { strong(wrappable(group)) + rule },
  ))
}

#let grid-of(columns, rows, widths) = {
  set par(justify: false, leading: 0.45em)
  set text(number-width: "tabular", hyphenate: false)
  let heading-rows = if columns.any(column => column.group != "") { 2 } else { 1 }
  let group-starts = spans(columns).map(span => span.at(1)).slice(1)
  table(
    columns: if widths == auto { columns.len() } else { widths },
    align: columns.map(column => if column.numeric { right } else { left }),
    stroke: none,
    inset: (x, _) => (x: 0.5em, y: 0.33em) + if x in group-starts { (left: 1.1em) },
    fill: (_, y) => if y >= heading-rows and rows.at(y - heading-rows).shaded { tint },
    table.header(
      table.hline(stroke: heavy),
      ..group-row(columns),
      ..columns.map(column => table.cell(align: bottom + if column.numeric { right } else { left },
        strong(wrappable(column.label)))),
      table.hline(stroke: 0.4pt),
    ),
    ..for row in rows {
      if row.ruled { (table.hline(stroke: light),) }
      row.cells.map(cell => if row.strong { strong(wrappable(cell)) } else { wrappable(cell) })
    },
    table.hline(stroke: heavy),
  )
}

// Sets a table smaller, down to a limit, when its headings alone would overflow the page.
#let fitted(columns, rows, size) = {
  let longest-word(string) = calc.max(..string.split(" ").map(word => word.clusters().len()))
  let letters = columns.enumerate().map(((index, column)) => calc.min(28, calc.max(
    1.1 * longest-word(column.label),
    ..rows.map(row => longest-word(row.cells.at(index))),
  )))
  let ems = 0.48 * letters.sum() + columns.len() + 0.6 * spans(columns).len()
  calc.max(5pt, calc.min(size, 165mm / ems))
}

// The table that the analysis called `name`. `widths` is for tables of text, such as (auto, 1fr);
// `only` is a range of rows.
#let data-table(name, caption: none, widths: auto, size: 9pt, only: none) = {
  let (columns, rows) = data.tables.at(name)
  if only != none { rows = rows.slice(..only) }
  let body = text(size: fitted(columns, rows, size), grid-of(columns, rows, widths))
  let long = rows.len() > 24
  if caption == none { return block(breakable: long, width: 100%, align(center, body)) }
  figure(block(breakable: long, body), kind: table, caption: caption)
}
