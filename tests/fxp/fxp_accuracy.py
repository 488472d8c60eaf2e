"""Compares lib/fxp with mpmath and decimal on seeded cases; `make accuracy` runs this."""

import argparse
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from decimal import setcontext
from functools import partial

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


def pass_errors(name, arguments, shown):
    """The relative errors of the estimate and of the retry, where the driver showed them."""
    if not shown or FUNCTIONS[name].special(*arguments) is not None:
        return 0, 0
    truth = abs(FUNCTIONS[name].true_value(*arguments))
    if abs(mp.mag(truth)) > 3325:
        return 0, 0
    values = {}
    for field in shown:
        key, limbs, twos, tens = field.replace("=", ",").split(",")
        values[key] = mp.ldexp(int(limbs, 16), int(twos)) * mp.mpf(10)**int(tens)
    # The retry of a cube root or an inverse function never computes the value itself.
    direct = "dividend" in values and name != "cbrt"
    retry = values["dividend"] / values["divisor"] if direct else truth
    return float(abs(values["estimate"] / truth - 1)), float(abs(retry / truth - 1))


def check(ask, name, seed, count, retry_every=RETRY_EVERY):
    """Returns the wrong replies, and the worst relative error of the estimate and of the retry."""
    cases = list(seeded(name, seed, count))
    lines = [line for _, _, line in cases]
    answers = [expected(name, arguments, marks) for arguments, marks, _ in cases]
    retried = [f"retry {line}" for line in lines[::retry_every]] if name in FUNCTIONS else []
    replies = ask(lines + retried)
    fields = [reply.split() for reply in replies[count:]]
    wrong = mismatches(lines, replies[:count], answers)
    wrong += mismatches(retried, [words[-1] for words in fields], answers[::retry_every])
    errors = [pass_errors(name, case[0], words[:-1])
              for case, words in zip(cases[::retry_every], fields)]
    return wrong, *map(max, zip((0, 0), *errors))


def within_bounds(estimate_error, retry_error):
    return estimate_error < 2**ESTIMATE_BOUND and retry_error < 2**RETRY_BOUND


def power_of_two(error):
    return f"2^{float(mp.log(error, 2)):.1f}" if error else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver")
    parser.add_argument("names", nargs="*", default=list(MAKERS))
    parser.add_argument("--cases", type=int, default=1000000)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_intermixed_args()
    seeds = range(0, options.cases, BATCH)
    counts = [min(BATCH, options.cases - seed) for seed in seeds]
    print(f"{'function':14}{'cases':>9}{'wrong':>7}{'estimate':>10}{'retry':>10}")
    ask = partial(ask_host, options.driver)
    passed = True
    with ProcessPoolExecutor(options.jobs, initializer=setcontext, initargs=[EXACT]) as pool:
        for name in options.names:
            wrongs, *errors = zip(*pool.map(partial(check, ask, name), seeds, counts))
            wrong, worst = sum(wrongs, []), [max(column) for column in errors]
            print(f"{name:14}{options.cases:9}{len(wrong):7}"
                  + "".join(f"{power_of_two(error):>10}" for error in worst),
                  *wrong[:5], sep="\n  ", flush=True)
            passed &= not wrong and within_bounds(*worst)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
