import re
from pathlib import Path

import zeroc

SOURCE = Path(zeroc.__file__).parent
LAYERS = """errors limits files concepts pictures packs match learn langevin model routing outputs
show batch counting training bench server cli"""


def test_imports_point_one_way():
    """So inference, which lies below `training`, cannot use the generators' geometry."""
    order, checked = LAYERS.split(), 0
    for path in SOURCE.rglob("*.py"):
        layer = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        for imported in re.findall(
            r"^\s*from zeroc(?:\.| import )([a-z]+)", path.read_text("utf-8"), re.M
        ):
            if layer in order and imported in order and (layer, imported) != ("model", "counting"):
                assert order.index(imported) <= order.index(layer), f"{path} imports {imported}"
                checked += 1
    assert checked > 100
