// Keywords that fired together.

/**
 * Joins alerts of one rule that share a keyword, fire at the same time, and start within a window's length of
 * their group. Without that last limit, a common word would chain a whole year into one group.
 * Returns the groups, in the order of their strongest alerts, each with its keywords, the best connected
 * first.
 */
function groupAlerts(alerts) {
  const groups = new Set();
  for (const [rule, members] of groupBy(alerts, (alert) => alert.condition.rule)) {
    if (!rule.pairs) continue;
    const latest = new Map();  // each keyword's newest group
    for (const alert of members.sort((x, y) => x.start - y.start)) {
      const isOpen = (group) =>
          group && alert.start < group.end && alert.start - group.start < rule.window_length;
      const joined = distinct(alert.condition.keywords.map((word) => latest.get(word)).filter(isOpen));
      const own = {start: alert.start, end: alert.end ?? Infinity, alerts: [alert]};
      const [largest, ...others] = [...joined, own].sort((x, y) => y.alerts.length - x.alerts.length);
      groups.add(largest);
      for (const other of others) {
        groups.delete(other);
        largest.start = Math.min(largest.start, other.start);
        largest.end = Math.max(largest.end, other.end);
        for (const member of other.alerts) {
          largest.alerts.push(member);
          for (const word of member.condition.keywords) {
            if (latest.get(word) === other) latest.set(word, largest);
          }
        }
      }
      for (const word of alert.condition.keywords) latest.set(word, largest);
    }
  }
  for (const group of groups) {
    const uses = groupBy(group.alerts.flatMap((alert) => alert.condition.keywords), (word) => word);
    group.keywords = [...uses.keys()].sort((x, y) => uses.get(y).length - uses.get(x).length);
  }
  const groupOf = new Map([...groups].flatMap((group) => group.alerts.map((alert) => [alert, group])));
  return distinct(alerts.map((alert) => groupOf.get(alert)).filter(Boolean));
}

function addGroups(run, onChoose) {
  const groups = groupAlerts(run.alerts).filter((group) => group.keywords.length > 2);
  if (groups.length === 0) return;
  const mostKeywords = 12;
  const card = (group) => {
    const words = group.keywords.slice(0, mostKeywords);
    if (group.keywords.length > mostKeywords)
      words.push(`and ${formatCount(group.keywords.length - mostKeywords)} more`);
    return element(
        "button", {className: "group", onclick: () => onChoose(group)},
        element("small", {}, `${run.formatTick(group.start)} · ${countOf(group.alerts.length, "alert")}`),
        ...words.map((word) => element("span", {}, word)));
  };
  const section = addSection(
      "groups", "Keywords that fired together",
      "Pairs that share a keyword and began close in time, the strongest first. " +
          "Choose a group to see its alerts.",
      "wide");
  const cards = section.appendChild(element("div", {className: "groups"}));
  new Pager(section, 12, "group", (page) => cards.replaceChildren(...page.map(card))).show(groups);
}
