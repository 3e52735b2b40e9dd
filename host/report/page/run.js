// The report of `cbmon run` and `cbmon trending`.

/** A run's figures, with the rows of its tables made into objects that refer to each other. */
class Run {
  constructor(figures) {
    Object.assign(this, figures);
    this.moments = figures.moments.map(([at, bytes, forwardBytes, fired, resolved]) =>
                                           ({at, bytes, forwardBytes, fired, resolved}));
    this.conditions = figures.conditions.map(([place, a, b], i) => {
      const rule = figures.rules[place];
      const keywords = rule.pairs ? [a, b] : [];
      return {
        rule,
        keywords,
        name: keywords.join(" + ") || rule.name,
        values: figures.curves.values[i],
        alerts: []
      };
    });
    this.alerts = figures.alerts.map(
        ([place, start, end, value, endValue, records, remarks]) =>
            ({condition: this.conditions[place], start, end, value, endValue, records, remarks}));
    for (const alert of this.alerts) alert.condition.alerts.push(alert);

    const ticks =
        [...this.moments.map(({at}) => at), ...this.alerts.flatMap(({start, end}) => [start, end ?? start])];
    this.formatTick = this.in_records ? (count) => `record ${formatCount(count)}` : timeFormat(ticks);
    // A run of one tick still needs an axis with some length.
    const margin = this.moments.length > 1 ? 0 : this.in_records ? 1 : MINUTE;
    this.first = this.moments[0]?.at - margin;
    this.last = this.moments.at(-1)?.at + margin;
    this.whole = {min: this.first, max: this.last};
    this.dotRadius = this.moments.length > 1 ? 0 : 4;
  }

  /** The part of the run around an alert: a few windows, and enough points for a curve. */
  surroundings({condition, start, end}) {
    const pointsApart = (this.last - this.first) / this.curves.at.length;
    const margin = Math.max(4 * condition.rule.window_length, 15 * pointsApart);
    return {min: Math.max(this.first, start - margin), max: Math.min(this.last, (end ?? this.last) + margin)};
  }

  axis(range = this.whole) {
    if (this.in_records)
      return linearAxis(formatCount, {...range, title: {display: true, text: "records read"}});
    const afterBuildTicks = (axis) => {
      const count = Math.max(2, axis.chart.width / 110);
      axis.ticks = roundTimes(range.min, range.max, count).map((value) => ({value}));
    };
    const callback = (time, _, ticks) => timeFormat(ticks.map(({value}) => value))(time);
    return {type: "linear", ...range, afterBuildTicks, ticks: {callback, maxRotation: 0}};
  }

  describePeriod({start, end}) {
    return `Firing from ${this.formatTick(start)} ${
        end === null ? "to the end" : `until ${this.formatTick(end)}`}`;
  }
}

function addTraffic(run) {
  const line = (name, bytesOf, tint, more) =>
      series(name, run.moments.map((moment) => ({x: moment.at, y: bytesOf(moment)})), tint,
             {pointRadius: run.dotRadius, ...more});
  const datasets = [
    line("forward, which centralises", (moment) => moment.forwardBytes, colour(1), {borderDash: [6, 6]}),
    line(`this run (${run.stats.protocol})`, (moment) => moment.bytes, BLUE),
  ];
  const section = addSection("traffic", "Traffic", "The bytes sent so far, in both directions.");
  new Plot(section, "Traffic over time").draw("line", {datasets}, {
    interaction: {mode: "index", intersect: false},
    scales: {x: run.axis(), y: linearAxis(formatBytes, {beginAtZero: true})},
    title: (item) => run.formatTick(item.raw.x),
    label: (item) => `${item.dataset.label}: ${formatBytes(item.raw.y)}`,
  });
}

function addNodeLoad(run) {
  const section =
      addSection("nodes", "Load on each node", "The bytes that a node sent and received, the busiest first.");
  const plot = new Plot(section, "Bytes of each node");
  const axis = linearAxis(formatBytes, {suggestedMax: run.nodes[0].bytes});
  const draw = (nodes) =>
      drawBars(plot, nodes.map((node) => node.name || "(no name)"),
               [series("traffic", nodes.map((node) => node.bytes), BLUE)], formatBytes, axis);
  new Pager(section, 12, "node", draw).show(run.nodes);
}

/** What the input or the page lacks. */
function omissions({stats, alerts, conditions, curves, nodes}) {
  const some = (part, whole, noun) => `${formatCount(part)} of ${countOf(whole, noun)}`;
  return [
    stats.skipped > 0 && `${countOf(stats.skipped, "record")} could not be read.`,
    alerts.length < stats.fired &&
        `This page holds the strongest ${
            some(alerts.length, stats.fired, "alert")}: those that start furthest past the ` +
            "threshold, on the most records. " +
          "The count of firing alerts and the command's output have them all.",
    curves.values.length < conditions.length &&
        `It has curves for the strongest ${some(curves.values.length, conditions.length, "condition")}.`,
    curves.stride > 1 &&
        `Curves show one tick in ${formatCount(curves.stride)}, and those where an alert starts or ends.`,
    nodes.length < stats.nodes &&
        `The load is shown for the busiest ${some(nodes.length, stats.nodes, "node")}.`,
  ].filter(Boolean);
}

function showRun({figures, inputs, notes, version}) {
  const run = new Run(figures);
  const {stats, moments} = run;
  const period = moments.length > 0 ?
      `${run.formatTick(moments[0].at)} to ${run.formatTick(moments.at(-1).at)}` :
      "No records";
  const zone = run.in_records ? "" : " UTC";
  addHeader(`Alerts in ${inputs.join(", ")}`,
            `${period}${zone} · checked every ${run.every} · cbmon ${version} on ${stats.backend}`);
  addTiles([
    [formatCount(stats.fired), `fired, ${formatCount(stats.fired - stats.resolved)} still firing`],
    [formatCount(stats.records), `records, in ${formatSeconds(stats.seconds)}`],
    [formatCount(stats.nodes), stats.nodes === 1 ? "node" : "nodes"],
    [formatBytes(stats.bytes), `in ${countOf(stats.messages, "message")}`],
    [
      stats.forward_bytes > 0 ? formatTimes(stats.bytes / stats.forward_bytes) : "-",
      "the bytes of centralising"
    ],
  ]);
  if (run.alerts.length > 0) addAlerts(run);
  if (moments.length > 0) {
    addQuietRules(run);
    addTraffic(run);
  }
  if (run.nodes.length > 0) addNodeLoad(run);
  addNotes([...omissions(run), ...notes]);
}
