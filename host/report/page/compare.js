// The report of `cbmon compare`. A row is one protocol at one threshold and number of nodes.

const COMPARE = {
  protocol: {title: "Protocol", value: (row) => row.protocol},
  threshold: {title: "Threshold", value: (row) => row.threshold, format: String},
  nodes: {title: "Nodes", value: (row) => row.nodes, format: formatCount},
  messages: {title: "Messages", value: (row) => row.messages, format: formatCompact},
  messageShare:
      {title: "/ naive", value: (row) => share(row.messages, row.naive_messages), format: formatTimes},
  bytes: {title: "Bytes", value: (row) => row.bytes, format: formatBytes},
  byteShare: {title: "/ forward", value: (row) => share(row.bytes, row.forward_bytes), format: formatTimes},
  syncs: {title: "Syncs", value: (row) => row.syncs, format: formatCount},
  falseAlarms: {title: "False alarms", value: (row) => row.false_alarms, format: formatCount},
  missed: {title: "Missed", value: (row) => row.missed_alerts, format: formatCount},
  late: {title: "Late", value: (row) => row.late_alerts, format: formatCount},
  check: {title: "Check", value: (row) => row.mean_check_seconds || null, format: formatSeconds},
  worst: {title: "Worst", value: (row) => row.worst_check_seconds || null, format: formatSeconds},
  energy: {
    title: "Energy",
    value: (row) => row.energy_model.joules,
    format: (joules) => `${formatRatio(joules)} J`
  },
};

/** One chart a figure, over one setting, at a chosen value of the other. */
function addComparisonCharts(rows) {
  const model = rows[0].energy_model;
  const figures = [
    [COMPARE.byteShare, "Bytes, against centralising", "Below 1×, a protocol sends less than forward."],
    [COMPARE.messageShare, "Messages, against naive", "Naive sends a message for every record."],
    [COMPARE.check, "Time of a local test", "The mean, for the protocols that test."],
    [
      COMPARE.energy, "Energy: a model, not a measurement",
      `${model.joules_per_byte} J a byte, plus ${model.joules_per_cpu_second} J a CPU second.`
    ],
  ].filter(([figure]) => rows.some(figure.value));

  const valuesOf = (setting) => distinct(rows.map(setting.value));
  const overNodes = valuesOf(COMPARE.nodes).length > valuesOf(COMPARE.threshold).length;
  const [swept, fixed] = overNodes ? [COMPARE.nodes, COMPARE.threshold] : [COMPARE.threshold, COMPARE.nodes];
  const menus = element("div", {className: "wide"});
  const chosen = addChoice(menus, fixed.title, valuesOf(fixed), draw);
  if (menus.hasChildNodes()) main.append(menus);
  const plots = figures.map(([, title, explanation], i) =>
                                new Plot(addSection(`figure-${i}`, title, explanation), title));

  const inexact =
      new Set(rows.filter((row) => row.missed_alerts + row.late_alerts > 0).map((row) => row.protocol));
  const nameOf = (row) => row.protocol + (inexact.has(row.protocol) ? " (inexact)" : "");
  function draw() {
    const shown = rows.filter((row) => fixed.value(row) === chosen());
    figures.forEach(([figure], i) => drawSweep(plots[i], shown, nameOf, swept, figure));
  }
  draw();
}

function showComparison({figures: rows, inputs, notes, version}) {
  const protocols = distinct(rows.map((row) => row.protocol));
  addHeader(`Protocols compared on ${inputs.join(", ")}`,
            `${countOf(rows[0].records, "record")} · ${countOf(protocols.length, "protocol")} · cbmon ${
                version} · scales are logarithmic`);
  addComparisonCharts(rows);
  const section = addSection(
      "figures", "All figures",
      "Missed and late count alerts, beside a central computation. " +
          "Worst is the mean time of a check in the slowest tick.",
      "wide");
  new Table(section,
            Object.values(COMPARE).filter((column) => rows.some((row) => column.value(row) !== null)))
      .show(rows);
  addNotes(notes);
}
