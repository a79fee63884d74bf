title: Cooperation against the level of aspiration
scenario: {model: aspiration.py, size: 50, generations: 400}
vary:
  expected: {from: -1, to: 6, step: 0.5}
replicates: 3
figure:
  labels: {expected: level of aspiration}
  panels: {kind: curves, measure: cooperator_fraction}
