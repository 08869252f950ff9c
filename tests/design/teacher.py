"""A teacher's hands on python.pptx. Each test appends the edits that it wants made."""

from typing import Any

from pptx import Presentation

deck = Presentation("python.pptx")
slides = deck.slides


def shape(page: int, words: str) -> Any:
    """The shape on a slide, counted from 1, that holds these words."""
    texts: list[Any] = [s for s in slides[page - 1].shapes if s.has_text_frame]
    return next(s for s in texts if words in s.text_frame.text)


def run(page: int, words: str) -> Any:
    paragraphs = shape(page, words).text_frame.paragraphs
    return next(r for p in paragraphs for r in p.runs if words in r.text)


def named(page: int, name: str) -> Any:
    return next(s for s in slides[page - 1].shapes if s.name == name)


def retype(page: int, old: str, new: str) -> None:
    own = run(page, old)
    own.text = own.text.replace(old, new)


def move(page: int, to: int) -> None:
    order = slides._sldIdLst
    entry = order[page - 1]
    order.remove(entry)
    order.insert(to - 1, entry)


def insert(page: int, title: str) -> None:
    heading: Any = slides.add_slide(deck.slide_layouts[1]).shapes.title
    heading.text = title
    move(len(slides), page)


def delete(page: int) -> None:
    order = slides._sldIdLst
    deck.part.drop_rel(order[page - 1].rId)
    order.remove(order[page - 1])


def pictures(page: int) -> int:
    return sum(s.shape_type == 13 for s in slides[page - 1].shapes)
