"""Runs many more of agree.c's random programs than `make test` does, half on each word size."""

import argparse
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

from harness import image, run_image

# As in agree.c, each boot goes through one batch of seeds.
TEST, RUNS_IN_BATCH = "random_programs_do_the_same_in_machine_code", 40 * 50
BOARDS = ["hifive1", "virt"]


def run_batch(board, batch):
    result = run_image(board, image(board, "machine_accuracy"), f"{TEST} {batch}")
    if result.returncode != 0 or "tests run: 1, failed: 0" not in result.stderr:
        print(f"batch {batch} on {board}:\n{result.stdout[-1000:]}{result.stderr}", flush=True)
        return None
    return int(re.search(r"(\d+) runs", result.stderr)[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, required=True)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    batches = range(1, 1 - -options.runs // RUNS_IN_BATCH)
    for board in BOARDS:
        image(board, "machine_accuracy")
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(lambda batch: run_batch(BOARDS[batch % 2], batch), batches))
    print(f"machine code: {sum(filter(None, runs))} runs agree; {runs.count(None)} batches failed")
    sys.exit(None in runs)


if __name__ == "__main__":
    main()
