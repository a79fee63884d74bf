title: The evolutionary kaleidoscope
caption: >
  One defector at the centre of 99 x 99 cooperators, with fixed edges, at T = 1.85. A cell's colour shows its last two
  generations. The table sets the number of cells of each colour beside the number in the printed panels. The paper prints
  no counts: a program read them from the cells of its panels.
theme: "Cooperation in space: Nowak and May"
source: {citation: 'Nowak and May, Nature 359, 826 (1992), Fig. 3', grade: read}
module: nowak_may_1992_fig3
scenario:
  model: dilemma
  size: 99
  generations: 221
  record_every: 1
  initial: {background: cooperator, cells: [[49, 49]]}
