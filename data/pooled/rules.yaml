# Within each site, "disk" and "timeout" are independent: their correlation is exactly 0.
# Over both sites it is 0.36, because the east is full of both and the west has little of either.
window: 1h
every: 1h
rules:
  - alert: EastAlone
    expr: correlation("disk", "timeout") > 0.3
    where: node == "east"
    min_count: 5
  - alert: WestAlone
    expr: correlation("disk", "timeout") > 0.3
    where: node == "west"
    min_count: 5
  - alert: Pooled
    expr: correlation("disk", "timeout") > 0.3
    min_count: 5
