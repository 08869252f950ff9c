#!/usr/bin/env python3
"""Measures a video's or a recording's speech against its text, and its cues against its speech.

    pip install faster-whisper pypinyin transformers torch
    ct2-transformers-converter --model openai/whisper-small --quantization int8 \\
        --copy_files tokenizer.json --output_dir whisper-small
    zhike say --file lines.txt --dry-run --json > lines.json
    scripts/speech-accuracy.py lesson.mp4 lines.json --whisper whisper-small --srt lesson.srt

The error rate is the edit distance between the text and whisper-small's transcript, both as
toneless pinyin, over the text's syllables. Whisper may not write digits, so numbers are compared as
they are said. Latin words are counted apart. A plain text file serves if it holds no digits.
"""

import argparse
import difflib
import json
import re
import statistics
import subprocess
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from numpy.typing import NDArray
from pypinyin import lazy_pinyin

RATE = 16_000
STEP = RATE // 100
HAN = re.compile("[\u4e00-\u9fff]")
Audio = NDArray[np.float32]


def read_text(path: Path) -> tuple[str, str]:
    """The text as it is written and as it is spoken."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".json":
        return text, text
    lines = json.loads(text)["lines"]
    return "\n".join(x["text"] for x in lines), "\n".join(x["spoken"] for x in lines)


def decode(media: str) -> Audio:
    command = ["ffmpeg", "-v", "error", "-i", media, "-ac", "1", "-ar", str(RATE), "-f", "f32le", "-"]
    return np.frombuffer(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout, "f4")


def onsets(audio: Audio) -> list[float]:
    """The seconds at which sound begins after at least 100 ms of quiet."""
    levels = audio[: len(audio) // STEP * STEP].reshape(-1, STEP).std(axis=1)
    heard = np.flatnonzero(levels > np.percentile(levels, 90) * 10 ** (-30 / 20))
    return [float(step) / 100 for step in heard[np.diff(heard, prepend=-99) > 10]]


def transcribe(audio: Audio, folder: str, language: str, threads: int) -> list[tuple[str, float]]:
    """Each character that whisper hears, with its time."""
    model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=threads)
    tokens = model.hf_tokenizer.get_vocab(with_added_tokens=False)
    digits = [number for token, number in tokens.items() if re.search("[0-9%]", token)]
    # Whisper hears 30 seconds at a time, and loses words where it cuts them itself.
    starts, end = onsets(audio), len(audio) / RATE
    cuts = [0.0]
    while end - cuts[-1] > 28:
        fitting = [s for s in starts if cuts[-1] + 10 < s < cuts[-1] + 28]
        quiet = [audio[int((s - 0.35) * RATE) : int((s - 0.05) * RATE)].std() < 1e-3 for s in fitting]
        best = max(zip(quiet, fitting, strict=True), default=(False, cuts[-1] + 28))
        cuts.append(best[1] - 0.08)
    heard = []
    for start, stop in zip(cuts, [*cuts[1:], end], strict=True):
        segments, _ = model.transcribe(
            audio[int(start * RATE) : int(stop * RATE)],
            language=language,
            initial_prompt="以下是普通话的句子。" if language == "zh" else None,
            temperature=0.0,
            suppress_tokens=[-1, *digits],
            without_timestamps=True,
            word_timestamps=True,
        )
        # Any later segment is whisper listening again to the silence after the last word.
        for word in (word for segment in islice(segments, 1) for word in segment.words):
            each = (word.end - word.start) / max(len(word.word), 1)
            heard += [(c, start + word.start + each * at) for at, c in enumerate(word.word)]
    return heard


def syllables(text: str) -> list[str]:
    """Toneless pinyin, one for each Han character."""
    return [s for run in re.findall(HAN.pattern + "+", text) for s in lazy_pinyin(run)]


def distance(wanted: Sequence[str], heard: Sequence[str]) -> int:
    row = list(range(len(heard) + 1))
    for index, item in enumerate(wanted, 1):
        above, row = row, [index]
        for at, other in enumerate(heard):
            row.append(min(above[at] + (item != other), above[at + 1] + 1, row[at] + 1))
    return row[-1]


def places(a: Sequence[str], b: Sequence[str]) -> dict[int, int]:
    """Where in b each item of a is that both have."""
    blocks = difflib.SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    return {block.a + at: block.b + at for block in blocks for at in range(block.size)}


def report_words(spoken: str, transcript: str, language: str) -> None:
    def words(text: str) -> list[str]:
        return syllables(text) if language == "zh" else re.findall("[a-z']+", text.lower())

    wanted, heard = words(spoken), words(transcript)
    wrong = distance(wanted, heard)
    print(f"wrong: {wrong} of {len(wanted)} = {wrong / len(wanted):.2%}")
    changes = difflib.SequenceMatcher(None, wanted, heard, autojunk=False).get_opcodes()
    for kind, a, b, c, d in changes:
        if kind != "equal":
            print(f"  {' '.join(wanted[max(a - 2, 0) : a])} [{' '.join(wanted[a:b])}", end="")
            print(f" -> {' '.join(heard[c:d])}]")
    terms = re.findall("[A-Za-z][A-Za-z -]*[A-Za-z]", spoken)
    if terms and language == "zh":
        letters = re.sub(r"[\W_]", "", transcript.lower())
        missed = [term for term in terms if re.sub("[ -]", "", term.lower()) not in letters]
        print(f"Latin words heard: {len(terms) - len(missed)} of {len(terms)}; missed: {missed}")


def report_cues(
    srt: Path, written: str, spoken: str, heard: list[tuple[str, float]], starts: list[float]
) -> None:
    """A cue after punctuation is held to the sound's onset; any other to whisper's coarser clock."""
    pattern = r"(\d+):(\d+):(\d+),(\d+) --> .*\n(.*)"
    cues = re.findall(pattern, srt.read_text(encoding="utf-8-sig"))
    in_written = places("".join(cue[4] for cue in cues), written)
    in_spoken = places(written, spoken)
    in_heard = places(syllables(spoken), syllables("".join(c for c, _ in heard)))
    times = [time for character, time in heard if HAN.match(character)]
    errors: dict[str, list[tuple[float, str]]] = {"after a pause": [], "within a phrase": []}
    offset = 0
    for hours, minutes, seconds, millis, text in cues:
        start = int(hours) * 3600 + int(minutes) * 60 + int(seconds) + int(millis) / 1000
        at, offset = in_written.get(offset, -1), offset + len(text)
        nearest = min(abs(start - onset) for onset in starts)
        # A voice may run through a comma, and then there is no onset near it.
        if nearest < 0.5 and (at == 0 or at > 0 and written[at - 1] in "\n。！？；：，、"):
            errors["after a pause"].append((nearest, text))
        elif at in in_spoken and HAN.match(written[at]):
            syllable = in_heard.get(len(HAN.findall(spoken[: in_spoken[at]])))
            if syllable is not None:
                errors["within a phrase"].append((abs(start - times[syllable]), text))
    print(f"cues: {len(cues)}, of which {sum(map(len, errors.values()))} could be timed")
    for kind, found in errors.items():
        if found:
            median, (worst, text) = statistics.median(error for error, _ in found), max(found)
            late = sum(error > 0.12 for error, _ in found)
            print(f"  {len(found)} {kind}: median {median * 1000:.0f} ms", end="")
            print(f", worst {worst * 1000:.0f} ms ({text}), {late} over 120 ms")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("media")
    parser.add_argument("text", type=Path)
    parser.add_argument("--whisper", required=True, help="the converted model's folder")
    parser.add_argument("--srt", type=Path)
    parser.add_argument("--language", default="zh", choices=["zh", "en"])
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    written, spoken = read_text(arguments.text)
    audio = decode(arguments.media)
    heard = transcribe(audio, arguments.whisper, arguments.language, arguments.threads)
    transcript = "".join(character for character, _ in heard)
    print(f"heard in {len(audio) / RATE:.0f} s: {transcript}")
    report_words(spoken, transcript, arguments.language)
    if arguments.srt:
        report_cues(arguments.srt, written, spoken, heard, onsets(audio))


if __name__ == "__main__":
    main()
