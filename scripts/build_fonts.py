"""Rebuilds assets/fonts from the upstream fonts.

Needs fontTools, zstd, the Debian packages fonts-noto-cjk, fonts-noto-core, fonts-liberation2 and
fonts-crosextra-carlito, and the npm package @expo-google-fonts/noto-emoji:

    python3 scripts/build_fonts.py NotoEmoji_400Regular.ttf [FONT_FOLDER...]
"""

import subprocess
import sys
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

TARGET = Path(__file__).resolve().parent.parent / "assets" / "fonts"
SIMPLIFIED_CHINESE = 2  # The face's index in a Noto CJK collection.
STYLES = {"Regular": "", "Bold": "-bold", "Italic": "-italic", "BoldItalic": "-bold-italic"}
# The Open Font License reserves the upstream names, so the subsets go by their role.
LATIN = {
    "LiberationSans": "latin-sans",
    "LiberationSerif": "latin-serif",
    "LiberationMono": "latin-mono",
    "Carlito": "latin-humanist",
}


def span(*ranges: tuple[int, int]) -> set[int]:
    return {code for first, last in ranges for code in range(first, last + 1)}


def encodable(codes: Iterable[int], encoding: str) -> set[int]:
    return {code for code in codes if chr(code).encode(encoding, "ignore")}


ASCII = span((0x20, 0x7E))
ALPHABETS = span((0x20, 0x52F), (0x1E00, 0x26FF), (0xFB01, 0xFB02))
HAN = span((0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF))
COMMON = (
    span((0x20, 0x45F), (0x1E00, 0x27BF), (0x3000, 0x312F), (0xFE10, 0xFE6F), (0xFF00, 0xFFEF))
    | span((0x3220, 0x3229), (0x3380, 0x33DF))
    | encodable(HAN, "gb2312")
)
RARE = (HAN | span((0x2900, 0x33FF), (0x1F100, 0x1F2FF))) - COMMON
HANGUL = {code for code in span((0xAC00, 0xD7A3)) if len(chr(code).encode("euc_kr")) == 2}


def load(path: Path) -> TTFont:
    return TTFont(path, fontNumber=SIMPLIFIED_CHINESE, recalcTimestamp=False, recalcBBoxes=False)


def half_width(font: TTFont) -> TTFont:
    """Maps ASCII to the half-em forms, which stand in for the Latin letters of SimSun."""
    table = font["GSUB"].table
    forms: dict[str, str] = {}
    for record in table.FeatureList.FeatureRecord:
        if record.FeatureTag == "hwid":
            for index in record.Feature.LookupListIndex:
                for part in table.LookupList.Lookup[index].SubTable:
                    forms |= getattr(part, "ExtSubTable", part).mapping
    for cmap in font["cmap"].tables:
        for code in ASCII & cmap.cmap.keys():
            cmap.cmap[code] = forms.get(cmap.cmap[code], cmap.cmap[code])
    return font


def save(name: str, font: TTFont, codes: set[int]) -> None:
    options = subset.Options(hinting=False, legacy_kern=True, layout_features=[], name_IDs=[0, 13])
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "BASE", "MATH", "VORG", "vhea", "vmtx", "FFTM"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    data = BytesIO()
    font.save(data)
    command = ["zstd", "-q", "-f", "-15", "-o", str(TARGET / f"{name}.zst")]
    subprocess.run(command, input=data.getvalue(), check=True)


def main() -> None:
    emoji, *folders = map(Path, sys.argv[1:])
    files = {f.stem: f for top in [Path("/usr/share/fonts"), *folders] for f in top.rglob("*.tt?")}
    for family, name in [("NotoSansCJK", "sans"), ("NotoSerifCJK", "serif")]:
        save(name, load(files[f"{family}-Regular"]), COMMON)
        save(f"{name}-bold", load(files[f"{family}-Bold"]), COMMON)
        save(f"{name}-half", half_width(load(files[f"{family}-Regular"])), ASCII)
    save("rare", load(files["NotoSansCJK-Regular"]), RARE | HANGUL)
    for family, name in LATIN.items():
        for style, suffix in STYLES.items():
            save(name + suffix, load(files[f"{family}-{style}"]), ALPHABETS)
    symbols = span((0x2000, 0x2BFF), (0x1D400, 0x1D7FF), (0x1F300, 0x1FAFF))
    save("math", load(files["NotoSansMath-Regular"]), symbols)
    save("symbols", load(files["NotoSansSymbols-Regular"]), symbols)
    save("dingbats", load(files["NotoSansSymbols2-Regular"]), symbols)
    save("emoji", load(emoji), span((0x2000, 0x1FAFF)))


if __name__ == "__main__":
    main()
