// The points that no other beats on both axes, in order across, and the knee among them.
// A sign of -1 means that higher is better.
function findFront(points, xSign, ySign) {
  const ordered = points.toSorted((a, b) => xSign * (a.x - b.x) || ySign * (a.y - b.y));
  const front = [];
  for (const point of ordered) {
    if (!front.length || ySign * point.y < ySign * front.at(-1).y) front.push(point);
  }
  if (!front.length) return { front, knee: undefined };
  // As in the PDF: the least sum of both values, each scaled from 0 to 1 over the front.
  const [first, last] = [front[0], front.at(-1)];
  const score = (p) => (p.x - first.x) / (last.x - first.x) + (p.y - last.y) / (first.y - last.y);
  return { front, knee: front.reduce((best, p) => (score(p) < score(best) ? p : best)) };
}
