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

#let group-starts(columns) = spans(columns).map(span => span.at(1)).slice(1)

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
  set text(hyphenate: false)
  let heading-rows = if columns.any(column => column.group != "") { 2 } else { 1 }
  let starts = group-starts(columns)
  table(
    columns: if widths == auto { columns.len() } else { widths },
    align: columns.map(column => if column.numeric { right } else { left }),
    stroke: none,
    inset: (x, _) => (x: 0.5em, y: 0.33em) + if x in starts { (left: 1.1em) },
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

// Typst shares a lack of room equally, which makes numbers overlap. So wrap headings and long
// text first, and only then set the table smaller. Gives the columns' widths and the type's scale.
#let fitted(columns, rows, room) = {
  let longest(strings) = strings.fold("", (a, b) => if b.len() > a.len() { b } else { a })
  let bold = rows.any(row => row.strong)
  let starts = group-starts(columns)
  let em = 1em.to-absolute()
  let widths = columns.enumerate().map(((index, column)) => {
    let cell = longest(rows.map(row => row.cells.at(index)))
    let body = measure(if bold { strong(cell) } else { cell }).width + 0.2 * em
    let word = measure(strong(longest(column.label.split(" ")))).width + 0.1 * em
    let padding = if index in starts { 1.6 * em } else { em }
    (
      least: calc.min(calc.max(body, word), 14 * em) + padding,
      full: calc.max(body, measure(strong(column.label)).width) + padding,
    )
  })
  let least = widths.map(width => width.least).sum()
  let full = widths.map(width => width.full).sum()
  if full <= room { return (auto, 1) }
  if least >= room { return (widths.map(width => width.least * (room / least)), room / least) }
  let share = (room - least) / (full - least)
  (widths.map(width => width.least + share * (width.full - width.least)), 1)
}

// The table that the analysis called `name`. `widths` is for tables of text, such as (auto, 1fr).
// `only` is a range of rows, and `room` the width to fit.
#let data-table(name, caption: none, widths: auto, size: 9pt, only: none, room: text-width) = {
  let (columns, rows) = data.tables.at(name)
  if only != none { rows = rows.slice(..only) }
  // A table that may break across pages keeps its repeats, or rows would lose their names.
  let long = rows.len() > 24
  if not long {
    rows = rows.map(row => row + (cells: ("",) * row.repeats + row.cells.slice(row.repeats)))
  }
  let body = text(size: size, number-width: "tabular", context {
    let (widths, scale) = if widths == auto { fitted(columns, rows, room) } else { (widths, 1) }
    text(size: size * scale, grid-of(columns, rows, widths))
  })
  if caption == none { return block(breakable: long, width: 100%, align(center, body)) }
  figure(block(breakable: long, body), kind: table, caption: caption)
}
