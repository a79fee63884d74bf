title: Inside the square that one defector has reached, cooperators are near 0.318 by generation 2000, and still falling
caption: >
  One defector invades an unbounded field of cooperators at T = 1.85. After t generations it has reached a square of side
  2t + 1. The share of cooperators inside that square swings widely at first, then comes close to 12 ln 2 - 8. It is still
  falling, towards a value a little below that. The lattice is wide enough that its edges cannot matter.
theme: "Cooperation in space: Nowak and May"
source: {citation: 'Nowak and May, Nature 359, 826 (1992), Fig. 2b', grade: read}
module: nowak_may_1992_fig2b
scenario:
  model: dilemma
  size: 4007
  generations: 2000
  initial: {background: cooperator, cells: [[2003, 2003]]}
