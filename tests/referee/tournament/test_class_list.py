"""The layouts here were written for these tests, after the lists that schools keep."""

import io
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.inputs import InputError
from referee.tournament.class_list.grid import FILE_LIMIT_BYTES, read_grid
from referee.tournament.class_list.reading import read_class_list
from referee.tournament.teams import own_groups

EN = [
    ("Maya", "Child"),
    ("Tom", "O'Hara"),
    ("Christian", "Li"),
    ("Ruby", "van Dijk"),
    ("Sam", "Page"),
    ("Ivy", "Ng"),
]
PLAIN = [("Maya", "Holt"), *EN[1:]]
FR = [
    ("Inès", "ROUX"),
    ("Noé", "LE GALL"),
    ("Jean-Luc", "MOREL"),
    ("Anaïs", "N'DIAYE"),
    ("Éloi", "BLANC"),
    ("Zoé", "GAY"),
]
JA = [
    ("椎名", "かなえ", "しいな かなえ"),
    ("森", "翔", "もり しょう"),
    ("佐々木", "結菜", "ささき ゆいな"),
    ("林", "大和", "はやし やまと"),
]


def read(text, encoding="utf-8", **choices):
    return read_class_list(read_grid(text if isinstance(text, bytes) else text.encode(encoding)), **choices)


def names(class_list):
    return [pupil.name for pupil in class_list.pupils]


def lay_out(people, top, line, bottom=""):
    """In `line`, {0} and {1} are the two names, {2} the furigana and {n} the pupil's number."""
    lines = [line.format(*person, n=n, s="FM"[n % 2], g=(n + 1) // 2) for n, person in enumerate(people, 1)]
    return "\n".join([*filter(None, [top]), *lines, bottom])


def spelt(people, reading):
    return sorted(sorted(name.replace(",", "").split()) for name in reading) == sorted(
        sorted(f"{person[0]} {person[1]}".split()) for person in people
    )


NEED_NO_HELP = [
    (PLAIN, "", "{0} {1}"),
    (PLAIN, "", "  {0}\u00a0{1} \r\n\r"),
    (PLAIN, "", "{n}. {0} {1}"),
    (PLAIN, "", "{n} {0} {1}"),
    (PLAIN, "", "{n})\t{0} {1}"),
    (PLAIN, "", "• {0} {1}"),
    (PLAIN, "", "{0} {1},"),
    (PLAIN, "", "{0} {1} <p{n}@example.org>;"),
    (PLAIN, "", "{0} {1} - 3B"),
    (PLAIN, "", "{0} {1}, 3B"),
    (PLAIN, "", "{n},{0} {1},{s},2017-03-0{n}"),
    (PLAIN, "Year 3", "{n}\t{0}\t{1}\t{s}"),
    (PLAIN, "Oak Class\nMrs Okafor\n", "{0} {1}", "\nTotal: 6"),
    (PLAIN, "Hillside Primary School\nClass list 2026-27\nPrinted 04/09/2026\n", "{0} {1}", "Page 1 of 1"),
    (PLAIN, "Pupils", "{0} {1}"),
    (PLAIN, "Name", "{1}, {0}"),
    (PLAIN, "Name,Class", '"{1}, {0}",3B'),
    (PLAIN, "Autumn cup,,\n,,\nNo,Name,Born", "{n},{0} {1},2017-03-0{n}", "Total,6,"),
    (PLAIN, "Pupils,\nLast name,First name", "{1},{0}"),
    (PLAIN, "Name,Surname", "{0},{1}"),
    (PLAIN, "first_name,last_name,email", "{0},{1},p{n}@example.org"),
    (PLAIN, "StudentID,FirstName,MiddleName,LastName", "9{n},{0},Lee,{1}"),
    (PLAIN, "Student,Student Name,Homeroom Teacher", "100{n},{0} {1},Jo Kay"),
    (PLAIN, "Parent name,Child's name,Phone", "Pat{s} {1},{0} {1},555 010{n}"),
    (PLAIN, "Class Name,Teacher Name,Pupil Name", "Oak,Jo Kay,{0} {1}"),
    (PLAIN, "Username,Full name", "{0}x,{0} {1}"),
    (PLAIN, "Legal Surname,Legal Forename,Preferred Forename,Year Group", "{1},{0},,3"),
    (PLAIN, "Name,First name,Last name", "{0} {1},{0},{1}"),
    (PLAIN, "Pupil,,Parent,\nFirst name,Last name,First name,Last name", "{0},{1},Pat,{1}"),
    (PLAIN, "| # | Name |\n|---|---|", "| {n} | {0} {1} |"),
    (PLAIN, "Name      Age", "{0} {1}      8"),
    (PLAIN, "Name,Mon,Tue,Wed", "{0} {1},x,,x"),
    (PLAIN, "Nr;Oppilas", "{n};{0} {1}"),
    (PLAIN, "Nr,Vorname,Nachname", "{n},{0},{1}"),
    (FR, "", "{1} {0}"),
    (FR, "", "{1}, {0}"),
    (FR, "", "{1};{0}"),
    (FR, "Classe de CM1 - Mme Faure\n", "{1} {0}", "Effectif : 6"),
    (FR, "sep=;\nCM2, Mme Faure;;\nN°;Élève;Sexe", "{n};{1} {0};{s}"),
    (FR, "NOM Prénom", "{1} {0}"),
    (FR, "Nom;Prénom;Né(e) le", "{1};{0};0{n}/02/2017"),
    (FR, "Nom de famille;Prénom(s);Nom du responsable", "{1};{0};{1}"),
    (FR, "Nom responsable;Prénom responsable;Nom de l'enfant;Prénom de l'enfant", "{1};Paul;{1};{0}"),
    (JA, "", "{0}\u3000{1}"),
    (JA, "3年2組\n担任：岡田", "{n}\u3000{0}\u3000{1}", "計 4名"),
    (JA, "ひまわり組", "{0} {1}"),
    (JA, "", "{n}番 {0} {1}"),
    (JA, "", "{0} {1}（{2}）"),
    (JA, "", "{n},{0} {1},{2},男"),
    (JA, "", "{2}\n{0} {1}"),
    (JA, "令和8年度 児童名簿\n出席番号\t氏\u3000名\tふりがな\t性別", "{n}\t{0} {1}\t{2}\t女"),
    (JA, "No.,フリガナ,児童氏名,保護者氏名", "{n},{2},{0} {1},{0} 一郎"),
    (JA, "氏名（かな）,氏名（漢字）", "{2},{0} {1}"),
    (JA, "姓,名,せい,めい", "{0},{1},あ{s},い{s}"),
    (JA, "学年,組,番号,名前", "3,2,{n},{0} {1}"),
    (JA, "名字,名前", "{0},{1}"),
    (JA, "名前（漢字）,名前（ひらがな）", "{0} {1},{2}"),
    (JA, "さくら小学校", "{0} {1}さん", "男子2名 女子2名 計4名"),
    ([*JA, ("計良", "凛")], "", "{0} {1}"),
    ([*FR, ("Lou", "SALLE")], "Nom de naissance;Nom d'usage;Prénom", "{1};;{0}", "7 élèves;;"),
    (sorted(PLAIN, key=lambda person: person[1].lower().replace("'", " ")), "", "{1}, {0}"),
    (PLAIN, "", "{0} {1} (3B)"),
]
MAY_NEED_HELP = [
    (PLAIN, "", "{0} {1} Present"),
    (PLAIN, "Name,Son or daughter", "Pat Kay-{1}son,{0} {1}"),
    (PLAIN, "Name 1,Name 2", "{0},{1}"),
    (JA, "", "{0}{1} 小田切一郎"),
    ([*JA, ("組 ", "一", "くみ はじめ")], "ふりがな\n氏名", "{2}\n{0} {1}"),
    ([("女子", "花"), *JA], "", "{0} {1}"),
    (FR, "Prénom;Nom sur le dossier de sortie", "{0};{1}"),
    (EN, "", "{0} {1}"),
    (EN, "First name,Last name", "{0},{1}"),
    (PLAIN, "Sunflowers", "{0} {1}"),
    (PLAIN, "Blue Herons\n", "{0} {1}"),
    (PLAIN, "Our little stars", "{0} {1}"),
    (PLAIN, "Jo Kay", "{n}. {0} {1}"),
    (PLAIN, "Teacher:\nJo Kay\nPupils:", "{0} {1}"),
    (PLAIN, "Oppilas", "{0} {1}"),
    (PLAIN, "Etunimi,Sukunimi", "{0},{1}"),
    (PLAIN, "", "{0} {1}", "\nJo Kay"),
    (PLAIN, "", "{0} {1}", "Staff\nJo Kay"),
    (PLAIN, "", "{0} {1}", "Bring a pencil"),
    (PLAIN, "", "{0} {1}", "Absent: Ben Cole"),
    (PLAIN, "", "{0},{1}"),
    (PLAIN, "", "{0} {1} 3B"),
    (PLAIN, "", "{0} {1} {s}"),
    (PLAIN, "", "{0} {1},Pat{s} {1}"),
    (PLAIN, "", "{0} {1}\nPat {1}, 555 010{n}"),
    (PLAIN, "Name,Role", "{0} {1},Student", "Jo Kay,Teacher"),
    (PLAIN, "Name,Status", "{0} {1},", "Ben Cole,Left"),
    (PLAIN, "Name,", "{0},{1}"),
    (PLAIN, "Name,Sukunimi", "{0},{1}"),
    (PLAIN, "Name,Contact", "{0} {1},Mum\n{0} {1},Dad"),
    (PLAIN, "Name,Age", "{0} {1},8", "Average,8"),
    (FR, "Nom;Prénom;Nom;Prénom", "{1};{0};{1};Paul{s}"),
    (FR, "Les petits loups", "{1} {0}"),
    (JA, "たんぽぽ", "{0} {1}"),
    (JA, "", "{0} {1} {2}"),
    (JA, "", "{0} {1} 男"),
    (JA, "", "{0},{1}"),
    (JA, "氏名", '"{2}\n{0} {1}"'),
    (JA, "番号,氏名,備考", "{n},{0} {1},", "5,岡 一,転出"),
]


@pytest.mark.parametrize("layout", NEED_NO_HELP, ids=lambda layout: ascii(layout[1:3]))
def test_an_ordinary_layout_needs_no_help(layout):
    class_list = read(lay_out(*layout))
    assert spelt(layout[0], names(class_list)), names(class_list)
    assert class_list.doubts == []


@pytest.mark.parametrize("layout", MAY_NEED_HELP, ids=lambda layout: ascii(layout[1:]))
def test_an_awkward_layout_is_read_whole_or_doubted(layout):
    class_list = read(lay_out(*layout))
    assert spelt(layout[0], names(class_list)) or not class_list.sure, names(class_list)


@pytest.mark.parametrize(
    ("people", "top", "encoding"),
    [
        (FR, "", "cp1252"),
        (FR, "Élève", "cp1252"),
        (FR, "", "utf-16"),
        (JA, "", "cp932"),
        (JA, "氏名", "cp932"),
    ],
)
def test_what_excel_saves_in_france_or_japan_is_read(people, top, encoding):
    class_list = read(lay_out(people, top, "{0} {1}"), encoding)
    assert spelt(people, names(class_list)) and class_list.sure


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Иван\nОльга", "cp1251"),
        ("Zoé\nAnaïs\nJérôme", "cp850"),
        ("Léa\nNoé\nZoé", "mac_roman"),
        ("山田\n佐藤", "euc_jp"),
        ("王伟\n李娜", "gbk"),
    ],
)
def test_an_encoding_that_is_misread_is_doubted(text, encoding):
    with suppress(InputError):  # Being refused with a message is safe too.
        assert not read(text, encoding).sure


@pytest.mark.parametrize(
    "text",
    [
        "Ana, Ben, Cleo, Dai",
        "Ana、Ben、Cleo、Dai",
        'Ana\n"Ben\nCleo\nDai',
        "No,Name,No,Name\n1,Ana,3,Cleo\n2,Ben,4,Dai",
        "1,Ana,3,Cleo\n2,Ben,4,Dai",
        "1\nAna\n2\nBen\n3\nCleo\n4\nDai",
        "Girls\nAna\nBen\nBoys\nCleo\nDai",
        "Name,Age\nAna,8\nBen,8\nName,Age\nCleo,8\nDai,9",
    ],
)
def test_first_names_alone(text):
    assert (names(read(text)), read(text).doubts) == (["Ana", "Ben", "Cleo", "Dai"], [])


@pytest.mark.parametrize(
    "text",
    [
        "Name,Team\nAna,Red\nBen,Red\nCleo,Blue\nDai,Blue",
        "班,氏名\n1,Ana\n,Ben\n2,Cleo\n,Dai",
        "Group 1\nAna\nBen\n\nGroup 2\nCleo\nDai",
        "Table 1: Ana, Ben\nTable 2: Cleo, Dai",
        "1班,2班\nAna,Cleo\nBen,Dai",
        "Team,Player 1,Player 2\nOwls,Ana,Ben\nBats,Cleo,Dai",
    ],
)
def test_a_lists_own_groups_are_kept(text):
    class_list = read(text)
    assert (own_groups(class_list.pupils), class_list.doubts) == ([["Ana", "Ben"], ["Cleo", "Dai"]], [])


@pytest.mark.parametrize(
    "layout", [("氏名,ふりがな", "{0} {1},{2}"), ("", "{2}\n{0} {1}"), ("", "{0} {1}({2})")]
)
def test_furigana_are_kept(layout):
    assert [pupil.reading for pupil in read(lay_out(JA, *layout)).pupils] == [person[2] for person in JA]


def test_a_comma_inside_a_name_stays_there():
    assert names(read("森 翔\nROUX, Inès\nBLANC, Éloi\nGAY, Zoé")) == [
        "森 翔",
        "ROUX, Inès",
        "BLANC, Éloi",
        "GAY, Zoé",
    ]


def test_namesakes_and_odd_names_are_all_kept():
    odd = ["Léa", "Léa", "<script>", "=SUM(A)", "Léa 2", "Bo"]
    assert len(read("\n".join(odd)).pupils) == 6
    assert names(read("Pupil 1\nPupil 2\nPupil 3")) == ["Pupil 1", "Pupil 2", "Pupil 3"]


def test_the_teacher_chooses_the_columns_and_puts_a_line_back():
    assert names(read("Ana,Roux\nBen,Holt", roles=["name", "name"])) == ["Ana", "Ben", "Roux", "Holt"]
    text = "Ana Roux\nMaya Child\nBen Holt\nJo Kay"
    assert (read(text).skipped, read(text).sure) == (["Maya Child"], False)
    mended = read(text, kept={1: True, 3: False})
    assert (names(mended), mended.skipped, mended.sure) == (
        ["Ana Roux", "Maya Child", "Ben Holt"],
        ["Jo Kay"],
        True,
    )


def test_a_workbook_is_read_and_a_second_sheet_is_offered():
    def saved():
        book.save(file := io.BytesIO())
        return file.getvalue()

    book = openpyxl.Workbook()
    for row in [["3B"], [], ["No", "Name"], [1, "Ana"], [2, "Ben"]]:
        book.active.append(row)
    assert (names(read(saved())), read(saved()).sure) == (["Ana", "Ben"], True)
    book.create_sheet("4A").append(["Cleo", "Dai"])
    assert not read(saved()).sure and names(read_class_list(read_grid(saved(), 1))) == ["Cleo", "Dai"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\3\4 no workbook", "cannot be read as a list"),
        (bytes(range(256)), "cannot be read as a list"),
        (b"Ana\n" * 181, "at most 180"),
        (b"1\n" * 1001, "at most 1000 lines"),
        (b"Ana,Ben\n" + b"a," * 300, "200 columns"),
        ((b"ab," * 150 + b"\n") * 150, "20000 cells"),
        (b"x" * (FILE_LIMIT_BYTES + 1), "larger than 256 kB"),
    ],
    ids=range(7),
)
def test_a_list_that_cannot_be_used_says_why(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


PIECES = [*'1,;\t\n\r" .-:()', "Ana", "Ben Holt", "Name", "Group 1", "森", "もり", "Total", "Prénom", "班"]


@given(st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=30).map("".join))
def test_any_text_gives_tidy_names_or_a_message(text):
    try:
        class_list = read(text)
    except InputError as error:
        assert error.cause.text
    else:
        assert len(class_list.pupils) > 1 or not class_list.sure
        assert all(name == name.strip() and name for name in names(class_list))
