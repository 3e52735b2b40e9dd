# China's air-quality index, with the breakpoints of HJ 633-2012, over the pooled readings of all stations.
# Fields: pm25, pm10, so2, no2, co and o3, all in ug/m3. Above 200 is heavy pollution.
#
# The index is the greatest of the pollutants' own, so it is above a level when any of them is. The official figure
# is also rounded up to a whole number. A record that lacks one of a rule's pollutants is left out of that rule:
# where stations measure different ones, give each pollutant a rule of its own.
window: 24h
every: 1h
rules:
  - alert: HeavyPollution
    expr: >
      max(interpolate(mean(pm25), [0, 35, 75, 115, 150, 250, 350, 500], [0, 50, 100, 150, 200, 300, 400, 500]),
          interpolate(mean(pm10), [0, 50, 150, 250, 350, 420, 500, 600], [0, 50, 100, 150, 200, 300, 400, 500]),
          interpolate(mean(so2), [0, 50, 150, 475, 800, 1600, 2100, 2620], [0, 50, 100, 150, 200, 300, 400, 500]),
          interpolate(mean(no2), [0, 40, 80, 180, 280, 565, 750, 940], [0, 50, 100, 150, 200, 300, 400, 500]),
          interpolate(mean(co) / 1000, [0, 2, 4, 14, 24, 36, 48, 60], [0, 50, 100, 150, 200, 300, 400, 500])) > 200
    clear: 190
  - alert: HeavyOzone
    window: 8h
    expr: interpolate(mean(o3), [0, 100, 160, 215, 265, 800], [0, 50, 100, 150, 200, 300]) > 200
    clear: 190
