"""The words of school lists: what a heading means, and whether a cell reads as a name."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

Role = Literal["name", "given", "family", "reading", "group", "other"]
"""What a column holds. A `reading` is the furigana of a Japanese name."""
NAME_ROLES = ("name", "given", "family")


def _any_of(latin: str, japanese: str) -> re.Pattern[str]:
    """Matches `plain` text. Japanese has no spaces, so its words match anywhere."""
    return re.compile(rf"\b(?:{'|'.join(latin.split())})\b|{'|'.join(japanese.split())}")


PUPIL = _any_of(
    r"pupils? students? child(?:ren|s)? learners? players? members? participants? kids? eleves? enfants? "
    r"joueurs? etudiants? alumn[oa]s? estudiantes? schuler(?:in)?",
    "児童 生徒 園児 選手 メンバー 参加者 子ども",
)
NAME = _any_of(r"names? fullname noms? nombres? nome naam identite", "名前 なまえ 氏名 姓名 しめい")
GIVEN = _any_of(
    r"first(?:name)?s? given(?:name)? forenames? prenoms? vorname voornaam",
    r"^名$ [\s名]名$ ^名\s 下の名前",
)
FAMILY = _any_of(
    r"last(?:name)?s? surnames? family(?:name)? famille nom\sde\snaissance "
    r"apellidos? nachname cognome achternaam",
    "姓(?!名) ^氏$ 名字 苗字 みょうじ",
)
READING = _any_of(
    r"furigana kana phonetic yomi",
    "ふりがな フリガナ 読み 仮名 ひらがな カタカナ "
    r"(?:^|[\s名姓])(?:よみ(?:がな|かた)?|ヨミ(?:ガナ)?|かな|カナ)(?:$|[\s氏名姓])",
)
GROUP = _any_of(r"groups? teams? tables? pairs? groupes? equipes? ilots? binomes?", "班 グループ チーム")
ADULT = _any_of(
    r"parents? guardians? carers? mother father contact emergency teachers? tutor staff adults? assistants? "
    r"helpers? ta responsables? mere pere tuteur enseignante?s? professeure?s? maitresse atsem aesh",
    "保護者 担任 先生 教諭 教員 担当 緊急 ^[父母]",
)
HONORIFIC = re.compile(r"(?:mr|mrs|ms|miss|mx|dr|mme|mlle|madame|monsieur)\b|m \w\w")
ABSENT = _any_of(r"absente?s? withdrawn left leaver inactive radiee? sortie?", "欠席 転出 転校 退学")
TOTAL = _any_of(
    r"totals? totaux count effectifs? \d+\s(?:pupils|students|children|eleves|enfants)",
    r"合計 (?:^|\s)計(?:$|[\s\d]) 人数 以上 \d[名人]",
)
SEX = _any_of(r"boys? girls? male female garcons? filles? masculin feminin", "男子 女子 ^男$ ^女$")
ABOUT_THE_LIST = _any_of(
    r"class(?:es|e|room)? lists?e? register roster school ecole college academy primary elementary year "
    r"annee grade term trimestre semester (?:room|salle)\s(?:\w?\d+|\w) "
    r"cup tournament tournoi league printed imprime updated "
    r"exported generated edite attendance appel confidential notes? reception kindergarten cp ce[12] cm[12] "
    r"page\s\d+ sheet\s?\d+ football lesson club",
    r"名簿 クラス 学級 学校 年度 一覧 \d年 組$ 組\s 大会 作成 現在 備考",
)
OTHER_COLUMN = _any_of(
    r"no n nr num number numero id code upn ine date born birth dob (?<!nom.de.)naissance "
    r"nee? age sexe? gender genre "
    r"e?\s?mail courriel correo phone tel address adresse user(?:name)? login file middle initials? level "
    r"niveau form reg house status role remarks? comments? nick(?:name)? maiden romaji 2e 3e deuxieme "
    r"troisieme seen access",
    "番号 性別 生年月日 学年 住所 電話 メール ローマ字 ユーザー 旧姓",
)
FIELD = re.compile(
    r"(?:sur|fore|first|last|vor|nach)names?|prenoms?|gender|sexe?|age|ふりがな|フリガナ|性別|番号"
)
PREFERRED = _any_of(r"preferred chosen known usuel", "通称")
QUALIFIER = _any_of(r"legal official full the our les des usage naissance etat civil \d+", "漢字")
PARTICLES = {"de", "du", "des", "la", "le", "van", "von", "der", "den", "da", "di", "del", "dos", "bin", "al"}
PARTICLES |= {"el", "ben", "ibn", "ap", "ter"}

KANA = re.compile(r"[ぁ-ゖァ-ヺー・ｦ-ﾟ ]+")
JAPANESE = re.compile(r"[ぁ-ヺ々\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffffｦ-ﾟ]")
LIST_MARK = re.compile(
    r"^(?:(?:no\.?\s?|n°\s?|#|[(（])?\d{1,3}(?:番|\s?[-.):．）、]|\s|(?=[^\x00-\u2fff年組班月]))"
    r"|[-–*•·・●○□☐①-⑳])\s*(?=\D)",
    re.I,
)
REMARK = re.compile(r"\s*[(（\[<]([^()（）\[\]<>]*)[)）\]>]$")


@lru_cache(4096)
def plain(text: str) -> str:
    """Lower case, with no accents or punctuation, and "FirstName" or "first_name" as two words."""
    text = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text)).casefold()
    text = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", text))
    text = " ".join(re.sub(r"[\W_]", " ", text).split())
    return text.replace(" ", "") if re.fullmatch(r"(?:[^\x00-\u2fff] )+\S", text) else text  # 氏　名


def heading_role(cell: str) -> Role | None:
    """None for a cell that is not known as a heading."""
    text = plain(cell)
    if not NAME.search(text) and _has_strange_word(text):  # "Maya Child" and "Tom Last" are pupils.
        return (
            "other"
            if OTHER_COLUMN.search(text) or ADULT.search(text) or ABOUT_THE_LIST.search(text)
            else None
        )
    given, family = GIVEN.search(text), FAMILY.search(text)
    if ADULT.search(text) or OTHER_COLUMN.search(text) or TOTAL.search(text):
        return "other"
    if ABOUT_THE_LIST.search(text) or SEX.search(text):
        return "other"
    if READING.search(text):
        return "reading"
    if GROUP.search(text) and not PUPIL.search(text):
        return "group"
    if given and (family or re.search(r"\bnoms?\b", text)):
        return "name"
    if given or family:
        return "given" if given else "family"
    return "name" if NAME.search(text) or PUPIL.search(text) else None


def _has_strange_word(text: str) -> bool:
    known = (PUPIL, GIVEN, FAMILY, READING, GROUP, PREFERRED, QUALIFIER, JAPANESE, TOTAL, SEX)
    return any(len(word) > 2 and not any(each.search(word) for each in known) for word in text.split())


def is_heading(row: list[str]) -> bool:
    return any(heading_role(cell) in NAME_ROLES for cell in row)


def is_group_label(cell: str) -> bool:
    """Such as "Group 2", "Red team" or "3班"."""
    return bool(GROUP.search(plain(cell))) and len(plain(cell).split()) <= 3 and not is_heading([cell])


def split_label(row: list[str]) -> list[str]:
    """Gives the label of "Group 1: Ana" a cell of its own."""
    found = re.fullmatch(r"([^:：]+?)\s?[:：]\s?(.+)|(\w{1,2}班) (.+)", row[0]) if row else None
    label, rest = filter(None, found.groups()) if found else ("", "")
    return [label, *re.split(r"\s?[,、]\s?", rest), *row[1:]] if is_group_label(label) else row


def unmarked(cell: str) -> tuple[str, str]:
    """The cell without its number, bullet or さん, and apart from that a closing remark in brackets."""
    text = re.sub(r"(?<=..)(さん|くん|ちゃん)$", "", LIST_MARK.sub("", cell).rstrip(",;、"))
    remark = REMARK.search(text)
    return (text[: remark.start()], remark[1]) if remark and remark.start() else (text, "")


def is_label(cell: str) -> bool:
    """Whether it speaks of the list, a group or an adult, and so names no pupil."""
    text = plain(unmarked(cell)[0])
    patterns = (ABOUT_THE_LIST, TOTAL, SEX, GROUP, ADULT, PUPIL, NAME, ABSENT)
    return bool(
        any(pattern.search(text) for pattern in patterns) or HONORIFIC.match(text) or FIELD.fullmatch(text)
    )


def rules_out_a_pupil(cell: str) -> bool:
    """A label that no line's shape can outweigh. Other labels, such as Child or Salle, are surnames too."""
    text = plain(unmarked(cell)[0])
    return bool(TOTAL.search(text) or HONORIFIC.match(text) or SEX.fullmatch(text) or NAME.search(text))


def is_wordy(cell: str) -> bool:
    """Whether it could be a name at all: not a number, a date, a mark or an address."""
    text = unmarked(cell)[0]
    letters = sum(map(str.isalpha, text))
    enough = letters > 1 or bool(JAPANESE.search(text))
    return enough and letters > sum(map(str.isdigit, text)) and "@" not in text


def is_plain_name(name: str) -> bool:
    """Whether nothing in it suggests two people, a remark, or text decoded in the wrong encoding."""
    parts = name.replace(",", " ").split()
    if any(unicodedata.category(letter)[0] not in "LM" and letter not in " '’-‐.,・" for letter in name):
        return False
    if JAPANESE.search(name):
        mixed = re.search(r"[a-zA-Zｦ-ﾟ]", name)
        return (
            bool(KANA.fullmatch(name) or (len(name) <= 9 and "・" not in name))
            and len(parts) < 3
            and not mixed
        )
    garbled = re.search(r"[a-z][À-ÞŠŽŒŸ]|[À-ÿ]{4}|[ÃÂ][^A-Z]|[ƒˆªºµŽž]", name)
    joined = {"and", "et", "with", "avec", "vs", "-"} & set(parts)
    names = [part for part in parts if part.lower() not in PARTICLES]
    return len(names) < 5 and name.count(",") < 2 and not garbled and not joined


def shape(name: str) -> tuple[bool, bool, bool]:
    """How a name is written: in one word, in Japanese, with a word in lower case."""
    parts = [part for part in name.split() if part not in PARTICLES]
    return len(parts) == 1, bool(JAPANESE.search(name)), any(part.islower() for part in parts)
