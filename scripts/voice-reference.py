#!/usr/bin/env python3
"""What other software makes of the built-in voice's model: the references that it is held to.

    pip install onnx onnxruntime faster-whisper misaki[zh]
    scripts/voice-reference.py fixtures MODEL.onnx     rewrites tests/voice/reference.json
    scripts/voice-reference.py speed MODEL.onnx DIR    run by scripts/bench.sh
    scripts/voice-reference.py quality MODEL.onnx DIR  likewise

DIR holds phonemes.txt, one utterance a line, and our samples for line N in N.f32.
"""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from faster_whisper.feature_extractor import FeatureExtractor
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
RATE = 24_000
DURATIONS = "/encoder/Clip_output_0"
SENTENCES = ["同学们好，今天我们学习用电安全。", "老师说：“先断电！”然后（马上）灭火？"]
Audio = NDArray[np.float32]
Feed = dict[str, Any]


def feeds(lines: list[str]) -> list[Feed]:
    tokenizer = Path(hf_hub_download(REPOSITORY, "tokenizer.json")).read_text(encoding="utf-8")
    vocabulary = json.loads(tokenizer)["model"]["vocab"]
    styles = np.fromfile(ROOT / "assets/voices/zf_xiaoxiao.bin", "f4").reshape(-1, 1, 256)
    return [
        {
            "input_ids": np.array([[0, *(vocabulary[symbol] for symbol in line), 0]]),
            "style": styles[len(line) - 1],
            "speed": np.ones(1, "f4"),
        }
        for line in lines
    ]


def session(model: str | bytes, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(model, options)


def fixtures(model: str) -> None:
    from misaki.zh import ZHG2P
    from pypinyin import lazy_pinyin
    from pypinyin.pinyin_dict import pinyin_dict

    # misaki cannot read the first two, and says wo for the third.
    odd = {"wong", "biang", "yo"}
    toneless = sorted({lazy_pinyin(chr(code))[0] for code in pinyin_dict} - odd)
    toned = [f"{pinyin}{index % 5 + 1}" for index, pinyin in enumerate(toneless)]
    sentences = {text: ZHG2P()(text)[0] for text in SENTENCES}
    audio = session(model, 1).run(None, feeds([sentences[SENTENCES[0]]])[0])[0][0]
    reference = {
        "made by": "scripts/voice-reference.py, with misaki and onnxruntime",
        "syllables": {pinyin: ZHG2P.py2ipa(pinyin).replace("\u032f", "") for pinyin in toned},
        "sentences": sentences,
        "levels": [round(float(x), 1) for x in 20 * np.log10(audio.reshape(-1, 600).std(1) + 1e-4)],
    }
    text = json.dumps(reference, ensure_ascii=False)
    (ROOT / "tests/voice/reference.json").write_text(text + "\n", encoding="utf-8")


def speed(model: str, inputs: list[Feed]) -> None:
    """Prints CPU and wall seconds for both ways of using all cores, once the model is warm."""
    cores = len(os.sched_getaffinity(0))
    for threads in (cores, 1):
        engine = session(model, threads)
        engine.run(None, inputs[0])
        cpu, wall = time.process_time(), time.perf_counter()
        with ThreadPoolExecutor(cores // threads) as pool:
            list(pool.map(engine.run, [None] * len(inputs), inputs))
        print(time.process_time() - cpu, time.perf_counter() - wall)


def log_mel(audio: Audio) -> Audio:
    frames = np.lib.stride_tricks.sliding_window_view(audio, 1024)[::256] * np.hanning(1024)
    power = np.abs(np.fft.rfft(frames)) ** 2 @ FeatureExtractor.get_mel_filters(RATE, 1024, 80).T
    return np.asarray(10 * np.log10(np.maximum(power, 1e-8)), np.float32)


def quality(model: str, inputs: list[Feed], folder: Path) -> None:
    """The int8 model is given the full one's durations, or it would lose on timing alone."""
    durations = onnx.helper.make_tensor_value_info(DURATIONS, onnx.TensorProto.FLOAT, None)
    full = onnx.load(model)
    full.graph.output.append(durations)
    small = onnx.load(hf_hub_download(REPOSITORY, "onnx/model_quantized.onnx"))
    small.graph.node.remove(next(node for node in small.graph.node if DURATIONS in node.output))
    small.graph.input.append(durations)
    plain, int8 = session(full.SerializeToString(), 1), session(small.SerializeToString(), 1)
    audio: dict[str, list[Audio]] = {"onnxruntime": [], "zhike": [], "int8 model": []}
    for index, feed in enumerate(inputs):
        samples, lengths = plain.run(None, feed)
        audio["onnxruntime"].append(samples[0])
        audio["zhike"].append(np.fromfile(folder / f"{index}.f32", "f4"))
        audio["int8 model"].append(int8.run(None, {**feed, DURATIONS: lengths})[0][0])
    reference = np.concatenate(audio.pop("onnxruntime"))
    for name, pieces in audio.items():
        whole = np.concatenate(pieces)
        distance = np.abs(log_mel(whole) - log_mel(reference)).mean()
        level = 20 * np.log10(whole.std() / reference.std())
        print(f"{name}: log-mel distance {distance:.2f} dB, level {level:+.2f} dB", end="")
        print(f", correlation {np.corrcoef(whole, reference)[0, 1]:.3f}")


def main() -> None:
    match sys.argv[1:]:
        case ["fixtures", model]:
            fixtures(model)
        case ["speed" | "quality" as what, model, folder]:
            inputs = feeds(Path(folder, "phonemes.txt").read_text(encoding="utf-8").splitlines())
            if what == "speed":
                speed(model, inputs)
            else:
                quality(model, inputs, Path(folder))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
