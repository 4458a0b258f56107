"""A job's takeoff: how many of each symbol every page holds, and the ways to hand that on.

A count has three steps, which `takeoff.Takeoff` joins:

1. `finds`: each page is searched by itself. This is costly, so it is kept and done in parallel.
2. `decide`: the finds of all pages of one document are weighed against each other.
3. `verdicts`: a person's verdicts and areas have the last word.
"""
