"""What the second release offered and stored for counting keeps working.

Its work folder is opened in `server/test_page_documents.py`.
"""

import json

from penned import middle
from released.record_counting import HERE, answers, surface


def test_every_name_flag_route_field_and_column_is_there():
    promised = set((HERE / "surface.txt").read_text().splitlines())
    assert len(promised) > 400
    assert promised - surface() == set()


def test_its_layouts_find_the_same_symbols():
    today, recorded = answers(), json.loads((HERE / "answers.json").read_text())
    for name, counts in recorded.items():
        assert today[name]["totals"] == counts["totals"]
        for old, new in zip(counts["pages"], today[name]["pages"], strict=True):
            for match in old["matches"]:
                alike = (one for one in new["matches"] if one["concept"] == match["concept"])
                assert min(abs(middle(one["box"]) - middle(match["box"])) for one in alike) < 10
