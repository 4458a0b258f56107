from zeroc.counting.verdicts import Verdict, by_hand, overruled


def test_a_place_that_is_accepted_as_two_kinds_goes_to_the_later():
    rulings = []
    places = [("pump", (0, 0, 40, 40)), ("pump", (0, 90, 40, 130)), ("valve", (2, 2, 40, 40))]
    for index, place in enumerate(places):
        rulings = overruled(rulings, Verdict("page", by_hand(*place), True, True), index)
    assert [(one.match.concept, one.match.box) for one in rulings] == places[1:]
