"""What speed.py measures the tool against. It imports nothing of the tool's, so it runs in any environment."""

import json
import resource
import subprocess
import sys
import time


def bart():
    """Transformers' `generate` on whole sentences. The pretrained model copies its input, so lengths are realistic."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    name = "facebook/bart-base"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSeq2SeqLM.from_pretrained(name)

    def generate(texts):
        for at in range(0, len(texts), 16):
            batch = tokenizer(list(texts[at : at + 16]), padding=True, return_tensors="pt")
            longest = batch.input_ids.shape[1] + 10
            ids = model.generate(**batch, num_beams=5, max_new_tokens=longest, no_repeat_ngram_size=0)
            yield from tokenizer.batch_decode(ids, skip_special_tokens=True)

    return generate


def idiomatch_seconds(lines):
    from idiomatch import Idiomatcher

    matcher = Idiomatcher.from_pretrained()
    matcher(matcher.nlp("Break a leg."))
    start = time.perf_counter()
    for document in matcher.nlp.pipe(lines):
        matcher(document)
    return time.perf_counter() - start


def watch(command):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, peak


if __name__ == "__main__":
    if sys.argv[1] == "bart":
        print(*bart()(sys.argv[2:]))
    elif sys.argv[1] == "idiomatch":
        print(idiomatch_seconds(json.load(sys.stdin)))
    else:
        print(json.dumps(watch(sys.argv[2:])))
