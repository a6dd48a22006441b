import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.inputs import InputError
from referee.tournament.class_list import FILE_LIMIT_BYTES, read_class_file, read_class_list

NAMES = ["Zoé Lefèvre", "山田 花子", "Sam O'Neil"]


@pytest.mark.parametrize(
    "text",
    [
        "Zoé Lefèvre\n山田 花子\nSam O'Neil",
        "\ufeffZoé Lefèvre\r\n\r\n山田\u3000花子\r\n  Sam O'Neil \r\n\r\n",
        "Zoe\u0301 Lefe\u0300vre\r山田 花子\rSam\u00a0O'Neil",
        "Zoé Lefèvre, 山田 花子, Sam O'Neil",
        "1. Zoé Lefèvre\n2. 山田 花子\n3. Sam O'Neil",
        "Class 3B\nZoé Lefèvre\n山田 花子\nSam O'Neil",
        "3年2組\nZoé Lefèvre\n山田 花子\nSam O'Neil\n合計 3名",
        "Autumn cup\n\nNAME\nZoé Lefèvre\n山田 花子\n---\nSam O'Neil",
        "No,Name,Born\n1,Zoé Lefèvre,2017-03-04\n,,\n2,山田 花子,2017-11-20\n3,Sam O'Neil,\nTotal,3,",
        "sep=;\nCM2, Mme Roux;;\nN°;Élève;Sexe\n1;Zoé Lefèvre;F\n2;山田 花子;F\n3;Sam O'Neil;M",
        "名簿\n番号\t氏名（漢字）\tふりがな\n1\tZoé Lefèvre\tぞえ\n2\t山田 花子\n3\tSam O'Neil",
        "Pupils,\nLast name,First name\nLefèvre,Zoé\n花子,山田\nO'Neil,Sam",
        "Nom;Prénom\nLefèvre;Zoé\n花子;山田\nO'Neil;Sam",
        "Name,Surname\nZoé,Lefèvre\n山田,花子\nSam,O'Neil",
        "姓,名\nZoé,Lefèvre\n山田,花子\nSam,O'Neil",
        "Year 3\n1\tZoé\tLefèvre\tF\n2\t山田\t花子\tF\n3\tSam\tO'Neil\tM",
        '"Name","Note"\n"Zoé\nLefèvre","a; b"\n"山田 花子",""\n"Name","Note"\n"Sam O\'Neil","c, d"',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text):
    assert read_class_file(text.encode()) == NAMES


def test_a_comma_inside_a_name_stays_there():
    assert read_class_list("Name\nMartin, Léa\nRoux, Noé") == ["Martin, Léa", "Roux, Noé"]
    assert read_class_list("Ana\nMartin, Léa\nBen") == ["Ana", "Martin, Léa", "Ben"]


def test_namesakes_and_odd_names_are_all_kept():
    names = ["Léa", "Léa", "<script>", "=1+1", "Léa 2"]
    assert read_class_list("\n".join(names)) == names


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-16", "utf-16-le", "iso2022_jp", "euc_jp"])
def test_another_encoding_is_told_how_to_save(encoding):
    with pytest.raises(InputError, match="Save As, then “CSV UTF-8”"):
        read_class_file("Name\n山田 花子\n".encode(encoding))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Zoé".encode("cp1252"), "CSV UTF-8"),
        (b"\n ,; \n", "no names"),
        (b"Name,Class\n", "no names"),
        (b"Ana,Roux,Paris\nBen,Petit,Lyon", "Write “Name” above"),
        (b"Nr,Vorname\n1,Ana\n2,Ben", "Write “Name” above"),
        (b"Ana\n" + b"x" * 41, "longer than 40"),
        (b"Ana\n" * 181, "at most 180"),
        (b"x" * (FILE_LIMIT_BYTES + 1), "larger than 256 kB"),
    ],
    ids=range(8),
)
def test_a_list_that_cannot_be_used_says_why(data, cause):
    with pytest.raises(InputError, match=cause):
        read_class_file(data)


@given(st.text(st.sampled_from('ab1名,;\t\n\r" .-') | st.characters(), max_size=60))
def test_any_text_gives_names_or_a_message(text):
    try:
        names = read_class_list(text)
    except InputError as error:
        assert error.cause.text
    else:
        assert names
        assert all(name == name.strip() and name for name in names)
