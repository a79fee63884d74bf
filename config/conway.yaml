title: With no active gene, it is Conway's Life
caption: >
  The R-pentomino, on a torus wide enough that its gliders never come round, and random soups of density 0.5 on a
  1024 x 1024 torus. A soup needs some 10,000 generations to burn down to its ash.
theme: Life with natural selection
source: {citation: 'The Life Lexicon, under "R-pentomino" and "ash"', grade: read}
module: conway
scenario: {model: life}
sweeps:
  pentomino:
    scenario:
      size: 720
      generations: 1300
      initial: {cells: [[359, 360], [359, 361], [360, 359], [360, 360], [361, 360]]}
  soups:
    scenario: {size: 1024, generations: 12000, initial: {density: 0.5, active_genes: 0}}
    replicates: 12
