title: Chaos survives a change of neighbourhood, and the loss of self-play
caption: >
  Three variants on a 400 x 400 torus. Two settle where the paper says. The paper's wording can be read as giving 0.374
  for the third too, four neighbours with no self-play, and there we find 0.395.
theme: "Cooperation in space: Nowak and May"
source: {citation: 'Nowak and May, Nature 359, 826 (1992)', grade: read}
module: nowak_may_1992_variants
scenario: {model: dilemma, size: 400, boundary: periodic, generations: 600}
vary:
  variant:
    cases:
      eight neighbours, no self-play: {self_interaction: false, payoff.T: 1.62}
      four neighbours: {neighbourhood: von_neumann, payoff.T: 1.8}
      four neighbours, no self-play: {neighbourhood: von_neumann, self_interaction: false, payoff.T: 1.4}
replicates: 8
burn_in: 300
