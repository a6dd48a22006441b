import pypdfium2
from click.testing import CliRunner

from touchline.cli import main


def test_kit_writes_the_pdf_and_says_where(tmp_path):
    out = tmp_path / "new" / "folder"
    result = CliRunner().invoke(
        main, ["kit", "Billon", "--out", str(out), "--paper", "LETTER", "--lang", "fr"]
    )
    path = out / "billon-letter-fr.pdf"
    assert (result.exit_code, result.output) == (0, f"{path}\n")
    pages = pypdfium2.PdfDocument(path)
    assert [round(side) for side in pages[0].get_size()] == [612, 792]
    assert "But en or" in pages[len(pages) - 1].get_textpage().get_text_range()


def test_another_ink_has_a_file_of_its_own(tmp_path):
    result = CliRunner().invoke(main, ["kit", "billon", "--out", str(tmp_path), "--ink", "MONO"])
    assert (result.exit_code, result.output) == (0, f"{tmp_path / 'billon-a4-en-mono.pdf'}\n")


def test_a_folder_that_cannot_be_made_is_one_clear_line(tmp_path):
    taken = tmp_path / "notes.txt"
    taken.write_text("mine")
    result = CliRunner().invoke(main, ["kit", "billon", "--out", str(taken)])
    assert result.exit_code == 1
    assert result.output.count("\n") == 1
    assert str(taken) in result.output
    assert "cannot be written" in result.output
    assert taken.read_text() == "mine"
