from zeroc.match.overlaps import Assigned, resolve_overlaps
from zeroc.pictures.region import Region


def stroke(start, stop, cost, row=0):
    region = Region.from_cells([(row, column) for column in range(start, stop)])
    return Assigned(region, cost, 10 * cost, False, [])


def test_the_better_of_two_in_one_place_stays():
    best, shifted, elsewhere = stroke(0, 20, 0.1), stroke(1, 21, 0.2), stroke(0, 20, 0.3, row=5)
    assert resolve_overlaps([elsewhere, shifted, best]) == [best, elsewhere]


def test_more_ink_takes_a_place_only_if_it_is_a_match():
    short, long, doubtful = stroke(0, 20, 0.1), stroke(0, 30, 0.3), stroke(0, 30, 2)
    assert resolve_overlaps([short, long]) == [long]
    assert resolve_overlaps([short, long], by_ink=False) == [short]
    assert resolve_overlaps([short, doubtful]) == [short]
