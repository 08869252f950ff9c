"""Rebuilds the two tables that slides are drawn with: symbol fonts and preset shapes.

Needs zstd, the npm package dingbat-to-unicode and Apache POI (Debian's libapache-poi-java), which
carries the preset shape definitions of ECMA-376:

    python3 scripts/build_drawing_tables.py dist/dingbats.js /usr/share/java/poi.jar
"""

import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

ASSETS = Path(__file__).resolve().parent.parent / "assets"
# MathType's extra symbols, as pairs of a position and what it depicts.
MT_EXTRA = (
    "$^%~&·(⌣)⌢:∼;≃<⊲=≪>⊳?≫@≜C∐DƛI∩K…L⋯M⋮N⋰O⋱P∥Q∵R∢S∡U∪V△W□"
    "a↦b↕c⇕e⊙f≻g·hℏlℓm∓o∘p≺r→s←t↔u−v⇀w↼¡ℝ¢ℤ£ℂ¤ℚ¥ℕ"
)


def write_symbols(source: str) -> None:
    """One line for each font: its name, a tab, and the characters at positions 32 to 255."""
    fonts = {
        name: {int(slot): chr(int(code)) for slot, code in re.findall(r"(\d+): (\d+)", body)}
        for name, body in re.findall(r'"([A-Z0-9 ]+)": \{([^}]*)\}', source)
    }
    extra = dict(zip(map(ord, MT_EXTRA[::2]), MT_EXTRA[1::2], strict=True))
    # Its other positions stay private-use characters, which are reported as missing.
    fonts["MT Extra"] = {slot: chr(0xF000 + slot) for slot in range(33, 256)} | extra
    lines = []
    for name, slots in fonts.items():
        characters = "".join(slots.get(slot, " ") for slot in range(32, 256))
        lines.append(f"{name.lower()}\t{characters}\n")
    (ASSETS / "fonts" / "symbol-fonts.tsv").write_text("".join(lines), encoding="utf-8")


def write_shapes(jar: Path) -> None:
    with ZipFile(jar) as archive:
        xml = archive.read("org/apache/poi/sl/draw/geom/presetShapeDefinitions.xml").decode()
    # Handles and connection sites matter only to editors.
    xml = re.sub(r'\s+xmlns="[^"]*"', "", xml)
    xml = re.sub(r"<(ahLst|cxnLst)>.*?</\1>", "", xml, flags=re.DOTALL)
    xml = re.sub(r">\s+<", "><", xml)
    command = ["zstd", "-q", "-f", "-19", "-o", str(ASSETS / "drawing" / "shapes.xml.zst")]
    subprocess.run(command, input=xml.encode(), check=True)


if __name__ == "__main__":
    write_symbols(Path(sys.argv[1]).read_text(encoding="utf-8"))
    write_shapes(Path(sys.argv[2]))
