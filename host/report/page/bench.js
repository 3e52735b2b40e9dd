// The report of `cbmon bench`. A point is one size of job on one back end.

const BENCH = {
  job: {title: "Function", value: (point) => point.function},
  backend: {title: "Back end", value: (point) => point.backend},
  nodes: {title: "Nodes", value: (point) => point.nodes, format: formatCount},
  conditions: {title: "Conditions", value: (point) => point.conditions, format: formatCount},
  records: {title: "Records/s", value: (point) => point.records_per_second, format: formatCompact},
  spread: {
    title: "Spread",
    value: ({records_per_second: median, records_per_second_range: [slowest, fastest]}) =>
        share(fastest - slowest, median),
    format: formatPercent,
  },
  updates: {title: "Updates/s", value: (point) => point.updates_per_second, format: formatCompact},
  checks: {title: "Checks/s", value: (point) => point.checks_per_second, format: formatCompact},
  tick: {title: "Median tick", value: (point) => point.tick_seconds.median, format: formatSeconds},
  slowTick: {title: "99th", value: (point) => point.tick_seconds.p99, format: formatSeconds},
  memory: {title: "Memory", value: (point) => point.memory_bytes, format: formatBytes},
  bandwidth: {title: "Bandwidth", value: (point) => point.copy_bandwidth_share, format: formatPercent},
  overCpu: {title: "GPU/CPU", value: (point) => point.gpu_over_cpu, format: formatTimes},
};

const nameJob = (point) => `${point.function} × ${formatCompact(point.conditions)}, ${point.backend}`;

function addPhases(points) {
  const total = (point) => Object.values(point.phase_seconds).reduce((sum, seconds) => sum + seconds);
  const stacks =
      Object.keys(points[0].phase_seconds)
          .map((phase, i) => series(
                   phase, points.map((point) => share(point.phase_seconds[phase], total(point))), colour(i)));
  const names = points.map((point) => `${nameJob(point)}, ${countOf(point.nodes, "node")}`);
  const section = addSection("phases", "Where a tick's time goes", "", "wide");
  drawBars(new Plot(section, "The share of each phase"), names, stacks, formatPercent,
           linearAxis(formatPercent, {max: 1}));
}

function addSweep(points) {
  const figures = [
    [BENCH.records, "Records a second", "Whole ticks, coordinator included."],
    [BENCH.checks, "Checks a second", "The local tests that were really run."],
    [BENCH.tick, "Time of a tick", "The median."],
    [BENCH.memory, "Memory", "The growth of the process or, on a GPU, of the device's use."],
    [BENCH.overCpu, "GPU over CPU", "The ratio of records a second."],
  ].filter(([figure]) => points.some(figure.value));
  figures.forEach(([figure, title, explanation], i) =>
                      drawSweep(new Plot(addSection(`figure-${i}`, title, explanation), title), points,
                                nameJob, BENCH.nodes, figure));
  addPhases(points);
  const section = addSection(
      "figures", "All figures",
      "Spread is the range of the repeats, over their median. " +
          "Bandwidth is what the checks read, as a share of the copy bandwidth.",
      "wide");
  new Table(section,
            Object.values(BENCH).filter((column) => points.some((point) => column.value(point) !== null)))
      .show(points);
}

function showBenchmark({figures: sweep, inputs, notes, version}) {
  addHeader(`Benchmark on ${inputs.join(", ") || "a generated stream"}`,
            `Protocol ${sweep.protocol} · ${countOf(sweep.threads, "thread")} · cbmon ${
                version} · scales are logarithmic`);
  addTiles(sweep.backends.map(
      ({backend, device, copy_bytes_per_second: bandwidth}) => [`${backend} (${device})`,
                                                                `copies ${formatBytes(bandwidth)}/s`]));
  const ran = sweep.points.filter((point) => !point.refused);
  if (ran.length > 0) addSweep(ran);
  const refusals =
      sweep.points.filter((point) => point.refused)
          .map((point) => `Not run: ${nameJob(point)}, ${countOf(point.nodes, "node")}: ${point.refused}`);
  addNotes([...refusals, ...notes]);
}
