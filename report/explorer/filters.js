// Tick boxes for columns with a few values, and ranges for any number.

const MOST_CHOICES = 16;

class Filters {
  constructor(onChange) {
    this.onChange = onChange;
    this.tests = new Map();
  }

  reset(columns, runs) {
    this.tests.clear();
    byId("ranges").replaceChildren();
    byId("choices").replaceChildren();
    for (const column of columns) {
      const levels = distinct(runs.map((run) => column.values[run]));
      if (levels.length > 1 && levels.length <= MOST_CHOICES) this.addChoices(column, levels);
    }
  }

  addChoices(column, levels) {
    const refused = new Set();
    const boxes = levels.map((level) => {
      const onchange = () => {
        if (!refused.delete(level)) refused.add(level);
        this.onChange();
      };
      const box = element("input", { type: "checkbox", checked: true, onchange });
      return element("label", {}, box, formatValue(column, level));
    });
    const group = element("div", { className: "filter" }, element("span", {}, column.name), ...boxes);
    this.tests.set(group, { onRuns: (run) => !refused.has(column.values[run]) });
    byId("choices").append(group);
  }

  addRange(column) {
    const [least, most] = ["at least", "at most"].map((placeholder) => {
      const ariaLabel = `${column.name} ${placeholder}`;
      return element("input", { type: "number", step: "any", placeholder, ariaLabel, oninput: this.onChange });
    });
    const onclick = () => {
      this.tests.delete(group);
      group.remove();
      this.onChange();
    };
    const remove = element("button", { onclick, ariaLabel: "Remove this range" }, "×");
    const fields = element("div", { className: "pair" }, least, most, remove);
    const group = element("div", { className: "filter" }, element("span", {}, column.name), fields);
    // A range tests what is shown, so with means on it tests the mean.
    const onItems = (items) => {
      const [low, high] = [least.valueAsNumber, most.valueAsNumber];
      if (Number.isNaN(low) && Number.isNaN(high)) return items;
      return items.filter((item) => {
        const value = valueOf(column, item);
        return !(Number.isNaN(value) || value < low || value > high);
      });
    };
    this.tests.set(group, { onItems });
    byId("ranges").append(group);
    least.focus();
  }

  keptRuns(runs) {
    return [...this.tests.values()].reduce((kept, { onRuns }) => (onRuns ? kept.filter(onRuns) : kept), runs);
  }

  keptItems(items) {
    return [...this.tests.values()].reduce((kept, { onItems }) => (onItems ? onItems(kept) : kept), items);
  }
}
