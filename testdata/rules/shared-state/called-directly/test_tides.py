from server import height_at
from tables import spring


def test_both():
    assert height_at("Brest") > spring("Brest")
