import pytest

from vision import observer


@pytest.fixture(autouse=True, scope="module")
def learn_the_pieces_once():
    """Every test here uses the kit's pictures, and learning them takes longer than most films do."""
    made = {}

    def once(kind):
        return lambda *given: made[kind] if kind in made else made.setdefault(kind, kind(*given))

    with pytest.MonkeyPatch.context() as patch:
        for name in ("Locator", "sighter_for"):
            patch.setattr(observer, name, once(getattr(observer, name)))
        yield
