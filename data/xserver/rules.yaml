# Which topics did the X server's developers start to mention together, and when did they stop?
window: 180d
every: 30d
rules:
  - alert: Topics
    expr: correlation(all_pairs("keywords.txt")) > 0.6
    clear: 0.2
    min_count: 6
