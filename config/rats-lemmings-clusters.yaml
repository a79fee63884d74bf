title: Four Lemmings survive among Rats, and three do not
caption: >
  One, two or three adjacent Lemmings in a field of Rats are gone after one step. In a 2 x 2 block each Lemming scores 4
  and no Rat more than 3.7, so the block grows by a ring in every generation, and fills the lattice in generation 14.
  Three on a diagonal, which the text does not try, last one step longer.
theme: "Cooperation in space: Rats and Lemmings"
source:
  citation: '"Rats and Lemmings", a teaching text after Nowak, May and Sigmund, Scientific American (June 1995)'
  grade: read
module: rats_lemmings_clusters
scenario: {model: dilemma, size: 30, generations: 16, record_every: 1}
vary:
  start:
    cases:
      one: {initial.cells: [[14, 14]]}
      two: {initial.cells: [[14, 14], [14, 15]]}
      three in a row: {initial.cells: [[14, 13], [14, 14], [14, 15]]}
      three in an L: {initial.cells: [[14, 14], [14, 15], [15, 14]]}
      three on a diagonal: {initial.cells: [[13, 13], [14, 14], [15, 15]]}
      block: {initial.blocks: [{at: [14, 14], size: 2}]}
