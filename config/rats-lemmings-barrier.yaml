title: Where two colonies of Lemmings meet, Rats may hold a barrier
caption: >
  Two 2 x 2 blocks grow towards each other. Parity decides what happens when they meet. With the second block in row 22,
  an odd number of rows lies between them; the last row of Rats feeds on both sides, and swells and shrinks for ever.
  One row lower the gap is even, and it closes.
theme: "Cooperation in space: Rats and Lemmings"
source:
  citation: '"Rats and Lemmings", a teaching text after Nowak, May and Sigmund, Scientific American (June 1995)'
  grade: read
module: rats_lemmings_barrier
scenario: {model: dilemma, size: 30, generations: 30, record_every: 1}
vary:
  gap:
    cases:
      odd: {initial.blocks: [{at: [5, 14], size: 2}, {at: [22, 14], size: 2}]}
      even: {initial.blocks: [{at: [5, 14], size: 2}, {at: [23, 14], size: 2}]}
