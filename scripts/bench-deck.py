#!/usr/bin/env python3
"""Cuts or repeats a real deck to the length that a benchmark needs.

    scripts/bench-deck.py DECK.pptx                          prints its number of shown slides
    scripts/bench-deck.py DECK.pptx KEPT NOTES.json OUT.pptx

The first KEPT shown slides are repeated until there is one for each of the notes.
"""

import copy
import json
import sys
from pathlib import Path
from typing import Any

import pptx


def repeat(deck: Any, slide: Any) -> None:
    twin = deck.slides.add_slide(slide.slide_layout)
    twin.element[:] = copy.deepcopy(slide.element)[:]
    ids = {
        name: twin.part.relate_to(
            link.target_ref if link.is_external else link.target_part, link.reltype, link.is_external
        )
        for name, link in slide.part.rels.items()
        if not link.reltype.endswith("/notesSlide")
    }
    for element in twin.element.iter():
        for key, value in element.attrib.items():
            if "/relationships}" in key and value in ids:
                element.set(key, ids[value])


def main() -> None:
    deck: Any = pptx.Presentation(sys.argv[1])
    shown = [slide for slide in deck.slides if slide.element.get("show") != "0"]
    if len(sys.argv) == 2:
        print(len(shown))
        return
    kept, notes = shown[: int(sys.argv[2])], json.loads(Path(sys.argv[3]).read_bytes())
    unwanted = [entry for entry, slide in zip(deck.slides._sldIdLst, deck.slides) if slide not in kept]
    for index in range(len(kept), len(notes)):
        repeat(deck, kept[index % len(kept)])
    for entry in unwanted:
        deck.slides._sldIdLst.remove(entry)
        deck.part.drop_rel(entry.rId)
    for slide, text in zip(deck.slides, notes, strict=True):
        slide.notes_slide.notes_text_frame.text = text
    deck.save(sys.argv[4])


if __name__ == "__main__":
    main()
