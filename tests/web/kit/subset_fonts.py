"""Cuts the kit's fonts down to what it prints: `python -m tests.web.kit.subset_fonts FOLDER`.

FOLDER holds M PLUS Rounded 1c as TrueType, as in the npm package @expo-google-fonts/m-plus-rounded-1c.
"""

import sys
from pathlib import Path

from fontTools import subset

from web.kit.pen import FONT_FILES

LATIN_AND_KANA = "20-7E,A0-17F,2010-2027,202F,2190-2193,2605,3000-30FF,FF01-FF5E"
# What Japanese children learn in their first two years at school, and the few more that the kit needs.
KANJI = (
    "一右雨円王音下火花貝学気九休玉金空月犬見五口校左三山子四糸字耳七車手十出女小上森人水正生青夕石赤千川先"
    "早草足村大男竹中虫町天田土二日入年白八百文木本名目立力林六引羽雲園遠何科夏家歌画回会海絵外角楽活間丸岩"
    "顔汽記帰弓牛魚京強教近兄形計元言原戸古午後語工公広交光考行高黄合谷国黒今才細作算止市矢姉思紙寺自時室社"
    "弱首秋週春書少場色食心新親図数西声星晴切雪船線前組走多太体台地池知茶昼長鳥朝直通弟店点電刀冬当東答頭同"
    "道読内南肉馬売買麦半番父風分聞米歩母方北毎妹万明鳴毛門夜野友用曜来里理話戦印刷用実際倍得破"
)

if __name__ == "__main__":
    for target in FONT_FILES.values():
        weight = target.stem.partition("-")[2]
        source = next(Path(sys.argv[1]).rglob(f"MPLUSRounded1c_?00{weight}.ttf"))
        keep = [f"--unicodes={LATIN_AND_KANA}", f"--text={KANJI}", "--name-IDs=*"]
        subset.main([str(source), *keep, "--no-hinting", "--layout-features=", f"--output-file={target}"])
