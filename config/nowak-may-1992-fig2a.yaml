title: In the chaotic regime, cooperators settle at 0.318
caption: >
  400 x 400 cells with fixed edges at T = 1.85, from 60% cooperators. Nearly all cooperators die at once. The few blocks
  that are left grow, overshoot as they meet, and settle near 12 ln 2 - 8.
theme: "Cooperation in space: Nowak and May"
source: {citation: 'Nowak and May, Nature 359, 826 (1992), Fig. 2a', grade: read}
module: nowak_may_1992_fig2a
scenario: {model: dilemma, size: 400, generations: 300, initial: {cooperators: 0.6}}
replicates: 12
burn_in: 150
figure:
  panels:
    - {kind: time_course, y_range: [0, 0.65], lines: [{y: 0.3177662, label: 'published: 12 ln 2 − 8', published: true}]}
    - {kind: snapshots, generations: [3, 15, 30, 300], colouring: nowak_may}
