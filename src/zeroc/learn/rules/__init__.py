"""Rules from labelled pictures: the shortest concept that explains most of the labels."""
