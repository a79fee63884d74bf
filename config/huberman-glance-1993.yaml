title: Without a common clock, defectors take the kaleidoscope
caption: >
  The start of the kaleidoscope, with the same rule. When cells update one at a time, at random, the pattern loses its
  symmetry at once and the defectors take every cell.
theme: Cooperation under chance, and in other games
source: {citation: 'Huberman and Glance, PNAS 90, 7716 (1993)', grade: second-hand}
module: huberman_glance_1993
scenario:
  model: dilemma
  size: 99
  generations: 600
  initial: {background: cooperator, cells: [[49, 49]]}
sweeps:
  synchronous: {}
  sequential: {scenario: {timing: random_sequential}, replicates: 24}
figure:
  labels: {synchronous: all at once, sequential: one at a time}
  panels:
    - {kind: snapshots, generations: [10, 30, 50, 217], colouring: nowak_may}
    - {kind: time_course, lines: [{x: 100, label: 'reported: defectors have all, about here', published: true}]}
