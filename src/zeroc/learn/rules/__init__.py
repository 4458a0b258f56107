"""Rules from labelled pictures: the shortest concept that explains most of the labels.

- Facts: each picture is read once, into tables of its things, their concepts and their relations.
  Concepts include the user's, the built-in figures, and in a grid the commonest small shapes and
  areas. A measure is tried at seven values.
- Length: a word costs the log of the number of words like it, more if negated or counted. A wrong
  label costs 3.5 nats, about one word, and more on the smaller side.
- Search: a beam adds concepts, relations, parts (up to six) and a `none` or `count` at a part. Any
  pattern can be required, forbidden or counted in the picture, and up to four such claims are
  joined by "and" or by "or". Intricate figures and symbols compete as one claim each (`seeds`).
- Check: the matcher itself runs the best rule on every picture, so the report is what `detect` will
  say.
"""
