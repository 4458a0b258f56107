"""The three ways to place the parts of one graph, each a `Matcher`.

- `assigning.PartAssignment` chooses among the masks that the packs propose.
- `fitting.LayoutFitting` lays a learned symbol's layout on the ink, anywhere on a page.
- `bending.CharacterBending` bends a layout onto a picture that is one handwritten character.

`match.search` chooses the matcher, and adds what is the same for all: alternatives and rivals.
"""
