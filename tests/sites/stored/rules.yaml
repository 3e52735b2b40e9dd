window: 2m
every: 10s
max_age: 5m
rules:
- {alert: Pair, expr: 'correlation("w0", "w1") > 0.4', clear: 0.1, for: 20s, keep_firing_for: 30s}
- {alert: Low, expr: 'correlation("w2", "w3") < 0', window: 40 records, where: 'side == "a"'}
- {alert: Phrase, expr: 'share("w0 w1") > 0.1', clear: 0.06}
- alert: Trending
  expr: correlation(all_pairs()) > 0.3
  clear: 0.1
  for: 10s
  keep_firing_for: 20s
  min_together: 4
  min_nodes: 2
  unless_before: {window: 3m, above: 0.2}
- {alert: Mean, expr: mean(x) > 0.5, clear: 0.3, for: 30s, keep_firing_for: 20s}
- {alert: Spread, expr: variance(y) > 1.5, clear: 1.3, window: 25 records}
- {alert: Together, expr: 'correlation(x, y) > 0.4', clear: 0.2, keep_firing_for: 40s}
- {alert: Shape, expr: 'pca_score([x, y], 1) > 0.75', for: 10s}
- {alert: Angle, expr: 'cosine([x, y], [y, x]) > 0.5', where: 'side != "a"'}
