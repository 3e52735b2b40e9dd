// Chart.js, with one look for all reports.

const BLUE = "#2563b8";
const RED = "#d1432f";
const GREY = "#8691a0";
const COLOURS =
    [BLUE, "#e08a00", "#17936f", RED, "#8a56c2", "#29a8d4", "#c94f9b", "#7a8b1f", "#7b5740", GREY, "#1c2430"];
const colour = (index) => COLOURS[index % COLOURS.length];

Object.assign(Chart.defaults,
              {animation: false, maintainAspectRatio: false, color: "#5b6675", borderColor: "#eceff3"});
Chart.defaults.font.family = "system-ui, sans-serif";
Object.assign(Chart.defaults.elements.line, {borderWidth: 2});
Object.assign(Chart.defaults.plugins.legend, {position: "bottom"});
Object.assign(Chart.defaults.plugins.legend.labels, {usePointStyle: true, boxWidth: 8, boxHeight: 8});

/** A place for a chart, which each `draw` fills anew. */
class Plot {
  constructor(parent, description, height = 300) {
    this.canvas = element("canvas", {role: "img", ariaLabel: description});
    this.box = parent.appendChild(element("div", {className: "chart"}, this.canvas));
    this.setHeight(height);
  }

  setHeight(pixels) {
    this.box.style.height = `${pixels}px`;
  }

  /** `label` gives the tooltip of a point. Without `title`, that has none. */
  draw(type, data, {legend = true, label, title = () => "", ...options}) {
    const callbacks = {label, title: (items) => title(items[0])};
    this.chart?.destroy();
    this.chart = new Chart(this.canvas, {
      type,
      data,
      options: {plugins: {legend: {display: legend}, tooltip: {callbacks}}, ...options},
    });
  }
}

const series = (label, data, tint, more = {}) =>
    ({label, data, borderColor: tint, backgroundColor: tint, ...more});
const NEAREST = {
  mode: "nearest",
  intersect: false
};

function linearAxis(format, more = {}) {
  return {type: "linear", ticks: {callback: format, maxTicksLimit: 7}, ...more};
}

/** From one power of ten to another. */
function logAxis(format) {
  return {
    type: "logarithmic",
    ticks: {callback: format},
    afterDataLimits(axis) {
      axis.min = 10 ** (Math.ceil(Math.log10(axis.min)) - 1);
      axis.max = 10 ** Math.ceil(Math.log10(axis.max));
    },
    afterBuildTicks(axis) {
      axis.ticks = [];
      const [low, high] = [axis.min, axis.max].map((limit) => Math.round(Math.log10(limit)));
      for (let power = low; power < high; ++power) {
        for (const digit of high - low > 2 ? [1] : [1, 2, 5]) axis.ticks.push({value: digit * 10 ** power});
      }
      axis.ticks.push({value: 10 ** high});
    },
  };
}

/** A name for each bar. Names need not differ, as the bars go by their places. */
function nameAxis(names, most = 50) {
  return {
    type: "category",
    labels: names.map((_, place) => String(place)),
    grid: {display: false},
    ticks: {autoSkip: false, color: "#1c2430", callback: (place) => shorten(names[place], most)},
  };
}

/** One bar a name, from left to right. Each of `stacks` is a series with a value for each name. */
function drawBars(plot, names, stacks, format, axis = linearAxis(format)) {
  const legend = stacks.length > 1;
  plot.setHeight(22 * names.length + (legend ? 80 : 45));
  plot.draw("bar", {datasets: stacks}, {
    legend,
    indexAxis: "y",
    scales: {x: {...axis, stacked: legend}, y: {...nameAxis(names), stacked: legend}},
    title: (item) => names[item.dataIndex],
    label: (item) => `${item.dataset.label}: ${format(item.raw)}`,
  });
}

/**
 * A figure of `rows` over a setting that was swept, a line for each `nameOf`, on a logarithmic scale. Where
 * the setting has one value, the lines are bars. `figure` has a `title`, a `value` and a `format`.
 */
function drawSweep(plot, rows, nameOf, setting, figure) {
  const lines = [...groupBy(rows, nameOf)];
  const valueOf = (row) => (row && figure.value(row)) || null;  // 0 has no place on this scale
  const steps = distinct(rows.map(setting.value)).sort((x, y) => x - y);
  if (steps.length === 1) {
    const bars = series(figure.title, lines.map(([, [row]]) => valueOf(row)), lines.map((_, i) => colour(i)));
    drawBars(plot, lines.map(([name]) => name), [bars], figure.format, logAxis(figure.format));
    return;
  }
  const datasets =
      lines.map(([name, members], i) => series(
                    name, steps.map((step) => valueOf(members.find((row) => setting.value(row) === step))),
                    colour(i), {spanGaps: true}));
  plot.setHeight(320);
  plot.draw("line", {labels: steps.map(setting.format), datasets}, {
    interaction: NEAREST,
    scales: {x: {offset: true, title: {display: true, text: setting.title}}, y: logAxis(figure.format)},
    title: (item) => `${setting.title}: ${item.label}`,
    label: (item) => `${item.dataset.label}: ${figure.format(item.raw)}`,
  });
}
