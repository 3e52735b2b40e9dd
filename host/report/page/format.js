// Numbers and times as text. Times are in UTC, as in the alerts.

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const formatCount = (count) => count.toLocaleString("en-US");
const countOf = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
const formatValue = (value) => String(Number(value.toPrecision(6)));
const formatRatio = (value) => value.toLocaleString("en-US", {maximumSignificantDigits: 3});
const formatPercent = (share) => `${formatRatio(100 * share)}%`;
const share = (count, yardstick) => (yardstick > 0 ? count / yardstick : null);
const formatTimes = (ratio) => `${formatRatio(ratio)}×`;
const formatCompact = (value) =>
    value.toLocaleString("en-US", {notation: "compact", maximumSignificantDigits: 3});
const shorten = (text, most) =>
    ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

function formatBytes(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB", "PB"];
  let unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.length; ++unit) bytes /= 1000;
  return `${formatRatio(bytes)} ${units[unit]}`;
}

function formatSeconds(seconds) {
  const units = ["s", "ms", "µs", "ns"];
  let unit = 0;
  for (; seconds > 0 && seconds < 0.9995 && unit + 1 < units.length; ++unit) seconds *= 1000;
  return `${formatRatio(seconds)} ${units[unit]}`;
}

/** Returns a function that writes times as precisely as these need. */
function timeFormat(times) {
  const allIn = (unit) => times.every((time) => time % unit === 0);
  const length = allIn(DAY) ? 10 : allIn(MINUTE) ? 16 : allIn(SECOND) ? 19 : 23;
  return (time) => new Date(time).toISOString().replace("T", " ").slice(0, length);
}

/** About `count` round times from `first` to `last`. */
function roundTimes(first, last, count) {
  const least = (last - first) / count;
  const steps = [
    ...[1, 10, 100],
    ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((n) => n * unit)),
    ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
    ...[1, 2, 4, 7, 14].map((n) => n * DAY),
  ];
  const times = [];
  const step = steps.find((length) => length >= least);
  if (step) {
    for (let time = Math.ceil(first / step) * step; time <= last; time += step) times.push(time);
    return times;
  }
  const months = [1, 2, 3, 6, 12, 24, 60, 120, 600].find((n) => n * 31 * DAY >= least) ?? 1200;
  const firstMonth = Math.floor((new Date(first).getUTCFullYear() * 12) / months) * months;
  for (let month = firstMonth; Date.UTC(1970, month - 1970 * 12) <= last; month += months) {
    times.push(Date.UTC(1970, month - 1970 * 12));
  }
  return times.filter((time) => time >= first);
}
