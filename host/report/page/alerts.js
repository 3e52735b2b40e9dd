// The timeline, the table and the curve of a run's alerts. They follow one search and one chosen alert.

const TIMELINE_ROWS = 16;

function drawTimeline(plot, run, alerts, onChoose) {
  const rows = [...groupBy(alerts, (alert) => alert.condition)].slice(0, TIMELINE_ROWS);
  const firstStart = ([, members]) => Math.min(...members.map((alert) => alert.start));
  rows.sort((x, y) => firstStart(x) - firstStart(y));
  // Of bars that would lie on each other, one is enough.
  const pixel = (at) => Math.round((1000 * (at - run.first)) / (run.last - run.first));
  const placeOf = ({start, end}) => `${pixel(start)} ${pixel(end ?? run.last)}`;
  const bars =
      rows.flatMap(([, members], row) => [...groupBy(members, placeOf).values()].map(
                       ([alert]) => ({x: [alert.start, alert.end ?? run.last], y: String(row), alert})));
  plot.setHeight(20 * rows.length + 45);
  plot.draw(
      "bar",
      {datasets: [series("firing", bars, RED, {minBarLength: 3, borderRadius: 2, borderSkipped: false})]}, {
        legend: false,
        indexAxis: "y",
        scales: {
          x: run.axis(),
          y: {...nameAxis(rows.map(([condition]) => condition.name), 26), afterFit: alignLeft}
        },
        title: (item) => item.raw.alert.condition.name,
        label: (item) => run.describePeriod(item.raw.alert),
        onClick: (_, [bar]) => bar && onChoose(bars[bar.index].alert),
      });
}

/** Gives the timeline's two charts the same left edge. */
function alignLeft(axis) {
  axis.width = Math.min(190, axis.chart.width / 3);
}

/** All alerts, also those that the page leaves out. */
function drawFiringCount(plot, run) {
  const data = run.moments.map(({at, fired, resolved}) => ({x: at, y: fired - resolved}));
  const style =
      {stepped: true, fill: true, backgroundColor: `${BLUE}22`, borderWidth: 1.5, pointRadius: run.dotRadius};
  const title = {display: true, text: "firing"};
  plot.draw("line", {datasets: [series("firing", data, BLUE, style)]}, {
    legend: false,
    interaction: {...NEAREST, axis: "x"},
    scales: {
      x: run.axis(),
      y: {beginAtZero: true, title, ticks: {precision: 0, maxTicksLimit: 4}, afterFit: alignLeft},
    },
    title: (item) => run.formatTick(item.raw.x),
    label: (item) => `${formatCount(item.raw.y)} firing`,
  });
}

/** The condition's value at the ticks of the curves, and at those where its alerts start and end. */
function curveOf(run, condition) {
  const values = new Map(condition.values?.map((value, i) => [run.curves.at[i], value]));
  for (const alert of condition.alerts) {
    values.set(alert.start, alert.value);
    if (alert.end !== null) values.set(alert.end, alert.endValue);
  }
  return [...values].map(([x, y]) => ({x, y})).sort((p, q) => p.x - q.x);
}

function drawCurve(plot, run, condition, range) {
  const within = ({x}) => x >= range.min && x <= range.max;
  const points = curveOf(run, condition).filter(within);
  const isAlone = ({dataIndex: i}) =>
      (points[i - 1]?.y ?? null) === null && (points[i + 1]?.y ?? null) === null;
  const traced = condition.values !== undefined;
  const level = (name, y, tint) =>
      series(`${name} ${y}`, [range.min, range.max].map((x) => ({x, y})), tint,
             {borderDash: [5, 4], borderWidth: 1.5, pointRadius: 0, pointStyle: "line"});
  const marks = (name, data, tint) =>
      series(name, data.filter(within), tint,
             {showLine: false, pointRadius: data.filter(within).length > 50 ? 2 : 4.5});
  const {alerts, rule} = condition;
  const datasets = [
    marks("fired", alerts.map((alert) => ({x: alert.start, y: alert.value})), RED),
    marks(
        "resolved",
        alerts.filter((alert) => alert.endValue !== null).map((alert) => ({x: alert.end, y: alert.endValue})),
        colour(2)),
    series("value", traced ? points : [], BLUE, {pointRadius: (point) => (isAlone(point) ? 2 : 0)}),
    level("threshold", rule.threshold, RED),
  ];
  if (rule.clear !== null) datasets.push(level("clear", rule.clear, GREY));
  plot.draw("line", {datasets: datasets.filter(({data}) => data.length > 0)}, {
    clip: false,
    interaction: NEAREST,
    scales: {x: run.axis(range), y: {grace: "8%"}},
    title: (item) => run.formatTick(item.raw.x),
    label: (item) => `${item.dataset.label}: ${item.raw.y}`,
  });
}

/** Returns a function that shows a condition and, if given, one of its alerts. */
function addCurve(run, id) {
  const section = addSection(id, "", "");
  const caption = section.appendChild(paragraph(""));
  const plot = new Plot(section, "The value over time, against the threshold", 320);
  const remarks = section.appendChild(paragraph(""));
  const whole = element("input", {type: "checkbox"});
  const zoom = section.appendChild(element("label", {}, whole, " Show the whole run"));
  return (condition, alert) => {
    const {name, expr, window} = condition.rule;
    section.firstChild.textContent = condition.name;
    caption.textContent = `${name}: ${expr}, over ${window}. ` +
        (condition.values ? "Gaps are where it is undefined." : "Its curve was left out of this page.");
    remarks.textContent = alert ? [run.describePeriod(alert), alert.remarks].filter(Boolean).join("; ") : "";
    zoom.hidden = !alert;
    whole.onchange = () =>
        drawCurve(plot, run, condition, alert && !whole.checked ? run.surroundings(alert) : run.whole);
    whole.onchange();
  };
}

function alertColumns(run) {
  const pairs = run.rules.some((rule) => rule.pairs);
  return [
    (!pairs || run.rules.length > 1) && {title: "Rule", value: (alert) => alert.condition.rule.name},
    pairs && {title: "Keywords", value: (alert) => alert.condition.keywords.join(" + ")},
    {title: "Fired", value: (alert) => alert.start, format: run.formatTick},
    {title: "Resolved", value: (alert) => alert.end, format: run.formatTick, absent: "still firing"},
    {title: "Value", value: (alert) => alert.value, format: formatValue},
    {
      title: run.rules.every((rule) => rule.pairs) ? "Together" : "Records",
      value: (alert) => alert.records,
      format: formatCount
    },
  ].filter(Boolean);
}

const foldCase = (text) => text.normalize("NFKC").toLowerCase();

/** The alerts whose rule, keywords, labels or start contain every word of the query. */
function searchAlerts(run, query) {
  const words = foldCase(query).split(/\s+/).filter((word) => word && word !== "+");
  return run.alerts.filter((alert) => {
    alert.text ??= foldCase([
      alert.condition.rule.name, alert.condition.name, alert.remarks, run.formatTick(alert.start)
    ].join(" "));
    return words.every((word) => alert.text.includes(word));
  });
}

function addAlerts(run) {
  const timeline = addSection("timeline", "Timeline",
                              `How many alerts were firing, and when the strongest were (up to ${
                                  TIMELINE_ROWS} of those that the search finds).`,
                              "wide");
  drawFiringCount(new Plot(timeline, "The number of alerts that were firing", 110), run);
  const bars = new Plot(timeline, "When the strongest alerts were firing");

  const list =
      addSection("alerts", "Alerts", "The strongest first, with the value and the count as each fired.");
  const search = list.appendChild(element("input", {
    type: "search",
    placeholder: "Search keywords, rules, labels and dates",
    ariaLabel: "Search",
    oninput: () => show(searchAlerts(run, search.value)),
  }));
  const showCurve = addCurve(run, "curve");
  const onChoose = (alert) => showCurve(alert.condition, alert);
  const table = new Table(list, alertColumns(run), {pageSize: 10, noun: "alert", onChoose});
  function show(alerts) {
    table.show(alerts);
    bars.box.hidden = alerts.length === 0;
    if (alerts.length === 0) return;
    drawTimeline(bars, run, alerts, (alert) => table.choose(alert));
    table.choose(alerts[0]);
  }
  show(run.alerts);

  const showAll = list.appendChild(element("button", {hidden: true}, "Show all alerts"));
  search.addEventListener("input", () => (showAll.hidden = true));
  showAll.onclick = () => search.dispatchEvent(new Event("input"));
  addGroups(run, (group) => {
    const members = new Set(group.alerts);
    search.value = "";
    showAll.hidden = false;
    show(run.alerts.filter((alert) => members.has(alert)));
    timeline.scrollIntoView({behavior: "smooth"});
  });
}

/** How near the rules with one condition came, where they never fired. */
function addQuietRules(run) {
  const quiet = run.conditions.filter((condition) => condition.alerts.length === 0 && condition.values);
  if (quiet.length === 0 || run.alerts.length < run.stats.fired) return;
  const list = addSection("quiet", "Rules that never fired", "Choose one to see how near it came.");
  const columns = [
    {title: "Rule", value: (condition) => condition.rule.name},
    {title: "Expression", value: (condition) => condition.rule.expr},
  ];
  const showCurve = addCurve(run, "quiet-curve");
  const table = new Table(list, columns, {pageSize: 10, noun: "rule", onChoose: showCurve});
  table.show(quiet);
  table.choose(quiet[0]);
}
