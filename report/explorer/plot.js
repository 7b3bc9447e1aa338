// The scatter plot. A canvas, since tens of thousands of SVG nodes would make the page crawl.

const COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B8A800", "#555555"];
const MARGIN = { left: 96, right: 30, top: 14, bottom: 46 };
const HOVER_PIXELS = 10;

// Series differ in shape as well as colour: circle, square, triangle, diamond.
function drawMarker(context, series, x, y, radius) {
  const corners = [0, 4, 3, 4][series % 4];
  const turn = [0, Math.PI / 4, -Math.PI / 2, 0][series % 4];
  context.fillStyle = COLOURS[series % COLOURS.length];
  context.beginPath();
  if (!corners) context.arc(x, y, radius, 0, 2 * Math.PI);
  for (let corner = 0; corner < corners; corner++) {
    const angle = turn + (2 * Math.PI * corner) / corners;
    context.lineTo(x + 1.3 * radius * Math.cos(angle), y + 1.3 * radius * Math.sin(angle));
  }
  context.fill();
}

function roundTicks(low, high) {
  const rough = (high - low) / 6;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find((multiple) => multiple * decade >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

function logTicks(low, high) {
  const multiples = high / low > 1000 ? [1] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
    ticks.push(...multiples.map((m) => m * 10 ** power).filter((t) => t >= low && t <= high));
  }
  return ticks.length >= 3 ? ticks : roundTicks(low, high);
}

// Maps a column's values to pixels between `start` and `end`.
function makeScale({ column, log }, values, start, end) {
  const levels = distinct(values);
  const rank = new Map(column.labels ? levels.map((level, index) => [level, index]) : []);
  const warp = column.labels ? (value) => rank.get(value) : log ? Math.log : (value) => value;
  const [least, most] = [warp(levels[0]), warp(levels.at(-1))];
  const padding = column.labels ? 0.5 : 0.04 * (most - least) || 1;
  const [low, high] = [least - padding, most + padding];
  const place = (value) => start + ((warp(value) - low) / (high - low)) * (end - start);
  if (column.labels || levels.length === 1 || (column.group === "Settings" && levels.length <= 12)) {
    return { place, ticks: levels };
  }
  return { place, ticks: log ? logTicks(Math.exp(low), Math.exp(high)) : roundTicks(low, high) };
}

class Plot {
  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
    this.points = [];
  }

  // A point is { item, x, y, series }; it gains `left` and `top`, its place in pixels.
  draw({ points, x, y, front, knee }, selectedRun) {
    const { canvas, context } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { font: "12px system-ui, sans-serif", textBaseline: "middle", textAlign: "center" });
    this.points = points;
    if (!points.length) return context.fillText("No row has a value on both axes.", width / 2, height / 2);

    const area = { ...MARGIN, right: width - MARGIN.right, bottom: height - MARGIN.bottom };
    const across = makeScale(x, points.map((point) => point.x), area.left, area.right);
    const up = makeScale(y, points.map((point) => point.y), area.bottom, area.top);
    this.drawAcross(x.column, across, area);
    this.drawUp(y.column, up, area);
    const crowded = points.length > 1000;
    context.globalAlpha = crowded ? 0.45 : 0.8;
    for (const point of points) {
      [point.left, point.top] = [across.place(point.x), up.place(point.y)];
      drawMarker(context, point.series, point.left, point.top, crowded ? 2 : 4);
    }
    context.globalAlpha = 1;
    this.drawFront(front, knee);
    const selected = points.find((point) => point.item[0] === selectedRun);
    if (selected) this.ring(selected, 9, "#D55E00");
  }

  drawAcross(column, scale, area) {
    const room = Math.max(90, (area.right - area.left) / scale.ticks.length - 8);
    let free = -Infinity;
    for (const tick of scale.ticks) {
      const [place, text] = [scale.place(tick), this.fitted(formatValue(column, tick), room)];
      const half = this.context.measureText(text).width / 2;
      if (place - half < free) continue;
      free = place + half + 8;
      this.line([[place, area.top], [place, area.bottom]], "#e3e3e3");
      this.context.fillText(text, place, area.bottom + 12);
    }
    this.context.fillText(column.name, (area.left + area.right) / 2, area.bottom + 34);
  }

  drawUp(column, scale, area) {
    const { context } = this;
    let free = Infinity;
    context.textAlign = "right";
    for (const tick of scale.ticks) {
      const place = scale.place(tick);
      if (place > free) continue;
      free = place - 14;
      this.line([[area.left, place], [area.right, place]], "#e3e3e3");
      context.fillText(this.fitted(formatValue(column, tick), area.left - 22), area.left - 6, place);
    }
    context.textAlign = "center";
    context.save();
    context.rotate(-Math.PI / 2);
    context.fillText(column.name, -(area.top + area.bottom) / 2, 8);
    context.restore();
  }

  drawFront(front, knee) {
    this.line(front.map((point) => [point.left, point.top]), "#222");
    for (const point of front) this.ring(point, 5, "#222");
    if (!knee) return;
    this.ring(knee, 8, "#222");
    Object.assign(this.context, { fillStyle: "#222", font: "bold 12px system-ui, sans-serif" });
    this.context.fillText("knee", knee.left - 26, knee.top + 8);
  }

  fitted(text, pixels) {
    let kept = text.slice(0, 80);
    while (kept.length > 1 && this.context.measureText(kept).width > pixels) kept = kept.slice(0, -2) + "…";
    return kept;
  }

  line(corners, colour) {
    this.context.strokeStyle = colour;
    this.context.beginPath();
    for (const [x, y] of corners) this.context.lineTo(x, y);
    this.context.stroke();
  }

  ring(point, radius, colour) {
    this.context.strokeStyle = colour;
    this.context.beginPath();
    this.context.arc(point.left, point.top, radius, 0, 2 * Math.PI);
    this.context.stroke();
  }

  nearest(left, top) {
    let [best, least] = [undefined, HOVER_PIXELS];
    for (const point of this.points) {
      const distance = Math.hypot(point.left - left, point.top - top);
      if (distance < least) [best, least] = [point, distance];
    }
    return best;
  }
}

function drawLegend(container, column, levels) {
  const entries = levels.map((level, series) => {
    const swatch = element("canvas", { width: 28, height: 28 });
    drawMarker(swatch.getContext("2d"), series, 14, 14, 9);
    return element("span", {}, swatch, formatValue(column, level));
  });
  container.replaceChildren(...(entries.length ? [element("b", {}, column.name), ...entries] : []));
}
