"""A stand-in for the `inference.py` of MuseTalk, SadTalker and LatentSync.

It takes each one's arguments and leaves a real moving clip where that one would. Like them, it
cannot cope with a path that a shell would split.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

PICTURE = (
    "[0:v]scale=-2:160[face];[1:a]showwaves=s=40x30:r=25:mode=cline:colors=red[mouth];"
    "[face][mouth]overlay=(W-w)/2:H/2:shortest=1,format=yuv420p"
)
OPTIONS = (
    "inference_config result_dir version unet_model_path unet_config "
    "driven_audio source_image preprocess "
    "unet_config_path inference_ckpt_path video_path audio_path video_out_path"
)


def render(face: str, audio: str, clip: str) -> None:
    if not re.fullmatch(r"[\w/:.-]+", face + audio + clip, re.ASCII):
        sys.exit(f"not plain paths: {face} {audio} {clip}")
    Path(clip).parent.mkdir(parents=True, exist_ok=True)
    loop = ["-loop", "1"] if face.endswith(".png") else ["-stream_loop", "-1"]
    inputs = [*loop, "-i", face, "-i", audio]
    output = ["-filter_complex", PICTURE, "-an", "-preset", "ultrafast", clip]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *output], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for option in OPTIONS.split():
        parser.add_argument(f"--{option}")
    parser.add_argument("--still", action="store_true")
    given = parser.parse_args()
    if given.inference_config:
        task = dict(re.findall(r'(\w+): "(.*)"', Path(given.inference_config).read_text()))
        clip = f"{given.result_dir}/{given.version}/{task['result_name']}"
        render(task["video_path"], task["audio_path"], clip)
    elif given.driven_audio:
        clip = f"{given.result_dir}/2027_01_04_10.00.00.mp4"
        render(given.source_image, given.driven_audio, clip)
    else:
        render(given.video_path, given.audio_path, given.video_out_path)


if __name__ == "__main__":
    main()
