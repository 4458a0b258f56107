"""The composed energy of Eq. 3 and the solvers that minimise it.

Where this departs from the paper, and why:

- A term's energy is a bounded function of calibrated odds, rounded to hundredths. So "no match" has
  a meaning, and sure terms tie exactly.
- A symmetric relation is the mean of its two directions, as its written direction must not matter.
- Overlap is free up to half of the smaller mask, since lines that meet share a cell.
- A match that is no whole object costs 0.2 to 0.4 more: an E holds two Fs, but a real F should rank
  first. Once no term can improve, at most 5,000 more matches are compared for wholeness, because
  parts that are not tied to each other have too many equal ones.
- In Eq. 2, a concept that fits beats any that does not. A large graph with one violated term could
  otherwise sum to less than a small one that fits.
- The nearest failure comes from a beam of width 256: with violations allowed, nothing prunes.
- A symbol in a drawing has a layout, whose fit adds terms for bending and unexplained ink. Its
  strokes go on as wires or are crossed, so some parts must say where to look for the rest.
- A forgiving search sums costs, −log p, so that a small fault costs little and a score does not
  grow with the number of parts.

A violated term costs 0.7 at even odds, and at most 3. A missing part costs 3 for each concept and 1
for each relation. A count that is off by one costs 2.1, and by more 3. In a grid, a gap in a line
costs 1.7 over its length, and four times that for two cells; a line that goes on, or lies in
thicker ink, 0.1 to 0.4; unexplained ink of the match's colour in its box, up to 2.5. A piece of an
object pays for each free end that lines up with no other part, and each scrap left over.
"""
