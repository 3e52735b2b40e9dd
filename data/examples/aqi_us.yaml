# The US EPA's Air Quality Index, with the breakpoints of 2024, over the pooled readings of all stations.
# Fields: pm25 and pm10 in ug/m3, o3 and co in ppm, no2 and so2 in ppb.
#
# The index is the greatest of the pollutants' own, so it is above a level when any of them is. Pollutants that are
# averaged over the same period share a rule. The official figure also truncates each average and rounds the index;
# these are the lines between its breakpoints. Ozone's 8-hour scale ends at 300, and sulphur dioxide's 1-hour one at 200.
window: 24h
every: 1h
rules:
  - alert: UnhealthyParticles
    expr: >
      max(interpolate(mean(pm25), [0, 9.0, 9.1, 35.4, 35.5, 55.4, 55.5, 125.4, 125.5, 225.4, 225.5, 325.4],
                                  [0, 50, 51, 100, 101, 150, 151, 200, 201, 300, 301, 500]),
          interpolate(mean(pm10), [0, 54, 55, 154, 155, 254, 255, 354, 355, 424, 425, 604],
                                  [0, 50, 51, 100, 101, 150, 151, 200, 201, 300, 301, 500])) > 150
    clear: 140
  - alert: UnhealthyOzoneOrMonoxide
    window: 8h
    expr: >
      max(interpolate(mean(o3), [0, 0.054, 0.055, 0.070, 0.071, 0.085, 0.086, 0.105, 0.106, 0.200],
                                [0, 50, 51, 100, 101, 150, 151, 200, 201, 300]),
          interpolate(mean(co), [0, 4.4, 4.5, 9.4, 9.5, 12.4, 12.5, 15.4, 15.5, 30.4, 30.5, 50.4],
                                [0, 50, 51, 100, 101, 150, 151, 200, 201, 300, 301, 500])) > 150
    clear: 140
  - alert: UnhealthyDioxides
    window: 1h
    expr: >
      max(interpolate(mean(no2), [0, 53, 54, 100, 101, 360, 361, 649, 650, 1249, 1250, 2049],
                                 [0, 50, 51, 100, 101, 150, 151, 200, 201, 300, 301, 500]),
          interpolate(mean(so2), [0, 35, 36, 75, 76, 185, 186, 304],
                                 [0, 50, 51, 100, 101, 150, 151, 200])) > 150
    clear: 140
