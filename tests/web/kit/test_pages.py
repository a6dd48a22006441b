import pytest

from tests.web.screens import FixedKeys, address, assert_accessible
from web.common.app import make_app
from web.kit.pages import pages


@pytest.mark.parametrize(
    ("url", "languages", "name"),
    [
        ("/kit/billon.pdf", "en-US,en;q=0.9", "billon-letter-en"),
        ("/kit/billon.pdf", "fr-CA,fr;q=0.9", "billon-letter-fr"),
        ("/kit/billon.pdf", "ja,en-US;q=0.9", "billon-a4-ja"),
        ("/kit/billon.pdf?ink=mono", "", "billon-a4-en-mono"),
        ("/kit/billon-a3.pdf", "en-US", "billon-a3-en"),
        ("/kit/rules/striker.pdf", "fr-FR", "striker-a4-fr-rules"),
    ],
)
def test_anyone_gets_the_kit_in_their_language_and_on_their_paper(url, languages, name):
    app = make_app("hub", FixedKeys())
    app.register_blueprint(pages)
    reply = app.test_client().get(url, headers={"Accept-Language": languages})
    assert f"touchline-{name}.pdf" in reply.headers["Content-Disposition"]
    assert reply.data.startswith(b"%PDF")


def test_the_page_offers_each_ink(screen, site):
    page = screen(address(site.port, "/kit"))
    page.get_by_role("link", name="Black and white").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="A4").first.click()
    assert download.value.suggested_filename == "touchline-billon-a4-en-mono.pdf"
    assert_accessible(page)
