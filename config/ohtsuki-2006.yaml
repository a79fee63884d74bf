title: Cooperators are favoured when benefit over cost passes about the degree
caption: >
  One cooperator among defectors in the donation game, under death-birth updating with w = 0.01. It is favoured if it fixes more
  often than a neutral mutant, so that N times its probability passes 1. Left: a ring of 500 with degree 10, where we infer b = 2.
  Right: four graphs of 100 nodes and mean degree 4, each against its own exact critical ratio. The paper's methods could not be
  opened, so the rules are as they are commonly stated.
theme: Fixation and thresholds
source: {citation: 'Ohtsuki, Hauert, Lieberman and Nowak, Nature 441, 502 (2006)', grade: second-hand}
module: ohtsuki_2006
scale: 'Reduced number: 100,000 trials at each point.'
scenario: {model: dilemma, self_interaction: false, update: death_birth, selection: 0.01, timing: random_sequential}
fixation: {mutant: cooperator, trials: 100000}
critical_ratio: true
sweeps:
  ring:
    scenario: {network: {kind: ring, nodes: 500, degree: 10}}
    vary:
      c/b:
        values: [0.06, 0.08, 0.11, 0.13]
        set: {payoff.R: 2 - 2 * c/b, payoff.S: -2 * c/b, payoff.T: 2}
  graphs:
    vary:
      graph:
        cases:
          torus: {size: 10, boundary: periodic, neighbourhood: von_neumann}
          ring: {network: {kind: ring, nodes: 100, degree: 4}}
          random regular: {network: {kind: random_regular, nodes: 100, degree: 4}}
          scale-free: {network: {kind: barabasi_albert, nodes: 100, degree: 4}}
      b:
        values: [3, 4.261, 6, 8]
        set: {payoff.R: b - 1, payoff.S: -1, payoff.T: b}
full: {fixation: {trials: 1000000}}
