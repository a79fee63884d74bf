title: Too few cells die of loneliness, and too many of crowding
caption: >
  Two active genes on a 50 x 50 torus. A run thrives if its density is above 0.1 in generation 600. Those that do not are
  either empty or hold a few small figures, such as the one shown.
theme: Life with natural selection
source: {citation: '"Life" and the simulation of natural selection, habr.com/ru/articles/154015', grade: read}
module: life_start_density
keep: tables
scenario: {model: life, generations: 600}
vary:
  initial.density: [0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9]
replicates: 24
