"""Compares lib/fxp with mpmath and decimal on seeded cases; `make accuracy` runs this."""

import argparse
import pickle
import subprocess
import sys
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from decimal import setcontext
from functools import partial
from pathlib import Path

import fxp_cases
import fxp_reference
from fxp_cases import MAKERS, seeded
from fxp_reference import EXACT, FUNCTIONS, expected
from mpmath import mp

# The documented bounds on the relative error of the two passes, as powers of two.
ESTIMATE_BOUND, RETRY_BOUND = -80, -170
BATCH = 20000
# One case in this many is run again with the retry forced, and both passes are measured.
RETRY_EVERY = 50


def ask_host(program, lines):
    text = "".join(f"{line}\n" for line in lines)
    run = subprocess.run([program], input=text, stdout=subprocess.PIPE, text=True, check=True)
    return run.stdout.splitlines()


def mismatches(lines, replies, answers):
    assert len(replies) == len(lines)
    return [f"{line} gave {reply}, not {answer}"
            for line, reply, answer in zip(lines, replies, answers) if reply != answer]


@dataclass
class Batch:
    """Seeded cases of one function, with their right answers."""
    lines: list
    answers: list
    # For the cases that are run again with the retry forced: line, answer and true magnitude.
    retried: list


def true_magnitude(name, arguments):
    """None where no pass computes it."""
    if FUNCTIONS[name].special(*arguments) is not None:
        return None
    truth = abs(FUNCTIONS[name].true_value(*arguments))
    return truth if truth and abs(mp.mag(truth)) <= 3325 else None


def make_batch(name, seed, count, retry_every=RETRY_EVERY):
    cases = list(seeded(name, seed, count))
    answers = [expected(name, arguments, marks) for arguments, marks, _ in cases]
    retried = [(f"retry {line}", answer, true_magnitude(name, arguments))
               for (arguments, _, line), answer in zip(cases[::retry_every], answers[::retry_every])
               if name in FUNCTIONS]
    return Batch([line for _, _, line in cases], answers, retried)


def kept_batch(folder, name, seed, count):
    """The same, from the folder if these very sources have made it before."""
    sources = b"".join(Path(module.__file__).read_bytes() for module in (fxp_cases, fxp_reference))
    path = folder / f"{name}-{seed}-{count}-{RETRY_EVERY}-{zlib.crc32(sources):08x}"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".new")
        draft.write_bytes(zlib.compress(pickle.dumps(vars(make_batch(name, seed, count))), 1))
        draft.rename(path)
    return Batch(**pickle.loads(zlib.decompress(path.read_bytes())))


def pass_errors(name, truth, shown):
    """The relative errors of the estimate and of the retry, where the driver showed them."""
    if not shown or truth is None:
        return 0, 0
    values = {}
    for field in shown:
        key, limbs, twos, tens = field.replace("=", ",").split(",")
        values[key] = mp.ldexp(int(limbs, 16), int(twos)) * mp.mpf(10)**int(tens)
    # The retry of a cube root or an inverse function never computes the value itself.
    direct = "dividend" in values and name != "cbrt"
    retry = values["dividend"] / values["divisor"] if direct else truth
    return float(abs(values["estimate"] / truth - 1)), float(abs(retry / truth - 1))


def check(ask, name, batch):
    """Returns the wrong replies, and the worst relative error of the estimate and of the retry."""
    lines, answers, truths = zip(*batch.retried) if batch.retried else ((), (), ())
    replies = ask([*batch.lines, *lines])
    fields = [reply.split() for reply in replies[len(batch.lines):]]
    wrong = mismatches(batch.lines, replies[:len(batch.lines)], batch.answers)
    wrong += mismatches(lines, [words[-1] for words in fields], answers)
    with mp.workprec(400):
        errors = [pass_errors(name, truth, words[:-1]) for truth, words in zip(truths, fields)]
    return wrong, *map(max, zip((0, 0), *errors))


def check_drivers(options, name, seed):
    count = min(BATCH, options.cases - seed)
    batch = (partial(kept_batch, options.keep) if options.keep else make_batch)(name, seed, count)
    return [check(partial(ask_host, driver), name, batch) for driver in options.driver]


def within_bounds(estimate_error, retry_error):
    return estimate_error < 2**ESTIMATE_BOUND and retry_error < 2**RETRY_BOUND


def power_of_two(error):
    return f"2^{float(mp.log(error, 2)):.1f}" if error else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(MAKERS))
    parser.add_argument("--driver", action="append", required=True, help="each gets every case")
    parser.add_argument("--cases", type=int, default=1000000)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the answers, to speed a rerun")
    options = parser.parse_intermixed_args()
    seeds = range(0, options.cases, BATCH)
    print(f"{'function':23}{'cases':>9}{'wrong':>7}{'estimate':>10}{'retry':>10}")
    passed = True
    with ProcessPoolExecutor(options.jobs, initializer=setcontext, initargs=[EXACT]) as pool:
        for name in options.names:
            wrongs, *errors = zip(*sum(pool.map(partial(check_drivers, options, name), seeds), []))
            wrong, worst = sum(wrongs, []), [max(column) for column in errors]
            print(f"{name:23}{options.cases:9}{len(wrong):7}"
                  + "".join(f"{power_of_two(error):>10}" for error in worst),
                  *wrong[:5], sep="\n  ", flush=True)
            passed &= not wrong and within_bounds(*worst)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
