from plotted import BOWTIE, LAMP, STEM, Plot, row

from zeroc.bench.corrections import review
from zeroc.bench.drawings.queries import Query, Truth


def test_a_group_is_one_correction_and_a_single_place_earns_nothing(tmp_path):
    plain, stemmed, lamps = row(4, 200), row(3, 500), row(2, 800)
    plot = Plot().draw(BOWTIE, *plain, *stemmed).draw(STEM, *stemmed).draw(LAMP, *lamps)
    page = f"{plot.save(tmp_path / 'a.pdf')}#1"
    sides = ((at.imag - 35, at.real - 55, at.imag + 35, at.real + 55) for at in plain + stemmed)
    boxes = [tuple(map(int, one)) for one in sides] + [(745, n, 855, n + 110) for n in (145, 445)]
    query = Query("plot", "valve", page, (155, 135, 245, 265), {page: Truth(tuple(boxes))})
    # Five are missed. The three variants are taken in as one, and one lamp teaches the other.
    assert review([query], tmp_path) == (4, 0, 2)
