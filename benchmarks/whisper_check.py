"""Speak a bulletin with Piper and transcribe it with Whisper. Prints the transcript as JSON, for `evsum summarize`.

Needs torch, transformers, piper-tts and soxr, and on its first run the two models from Hugging Face.
"""

import json

import numpy as np
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from transformers import pipeline

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
RECOGNISER, HERTZ = "openai/whisper-tiny", 16_000
PAUSE_SECONDS = 0.5

#: Invented news. A line is spoken in one go, and the pause after a story is no longer than any other.
BULLETIN = """
Good evening, and thanks for joining us.
Heavy rain has flooded hundreds of homes in the north of the country overnight.
Two people were killed when a river burst its banks shortly after midnight.
I have lived here all my life, and I have never seen anything like it.
Rescue crews used boats to reach forty families who were trapped by the water.
More rain is forecast for the weekend.
A former bank manager has been sentenced to nine years in prison for fraud.
A jury found that he stole four million dollars from elderly customers of the bank.
The judge said he had betrayed their trust.
His lawyer said that he would appeal against the sentence.
We'll be right back.
Tired of paying too much for car insurance? Switch today and you could save hundreds.
Call now for your free quote, and get the coverage you need at a price you'll love.
Welcome back.
Dock workers at the country's largest port have voted to strike over pay.
The union says wages have not kept up with prices for three years.
The strike will begin on Monday and could leave forty ships waiting at sea.
Both sides will meet again on Sunday.
That's all from us. Good night.
"""


def main() -> None:
    """Write what Whisper hears."""
    model, settings = (hf_hub_download("rhasspy/piper-voices", name) for name in (VOICE, f"{VOICE}.json"))
    voice, parts = PiperVoice.load(model, settings), []
    for line in BULLETIN.strip().splitlines():
        parts += [soxr.resample(part.audio_float_array, part.sample_rate, HERTZ) for part in voice.synthesize(line)]
        parts.append(np.zeros(int(PAUSE_SECONDS * HERTZ), np.float32))
    recognise = pipeline("automatic-speech-recognition", RECOGNISER)
    heard = recognise(np.concatenate(parts), return_timestamps=True, generate_kwargs={"language": "en", "num_beams": 1})
    print(json.dumps(heard))


if __name__ == "__main__":
    main()
