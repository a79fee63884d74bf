title: A static web of defectors, and spatial chaos
caption: >
  200 x 200 cells with fixed edges, from 10% defectors. At T = 1.77 the defectors settle into a web of thin lines. At
  T = 1.85 both kinds grow into each other without end, yet the share of cooperators holds steady.
theme: "Cooperation in space: Nowak and May"
source: {citation: 'Nowak and May, Nature 359, 826 (1992), Fig. 1', grade: read}
module: nowak_may_1992_fig1
scenario: {model: dilemma, size: 200, generations: 200, record_every: 1, initial: {defectors: 0.1}}
vary: {payoff.T: [1.77, 1.85]}
replicates: 12
burn_in: 100
figure:
  panels:
    - {kind: snapshots, colouring: nowak_may, title: 'T = {payoff.T}, generation {generation}'}
    - kind: time_course
      y_range: [0, 1]
      lines:
        - {y: 0.7, to: 0.95, label: published range of the web, published: true}
        - {y: 0.3177662, label: 'published: 12 ln 2 − 8', published: true}
