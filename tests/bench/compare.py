"""Runs lapse-server beside other servers, interleaved, and prints medians and ratios."""

import argparse
import statistics
import sys
from collections import defaultdict
from pathlib import Path

import trials
from server import BUILD


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="*", help="paths of redis-server or valkey-server")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--trial", action="append", choices=trials.ALL)
    options = parser.parse_args()
    programs = [str(BUILD / "lapse-server"), *options.peers]
    chosen = [trials.ALL[name] for name in options.trial] if options.trial else trials.USUAL

    results: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in programs])
    for number in range(options.rounds):
        for trial in chosen:
            print(f"round {number + 1}: {trial.__name__}", file=sys.stderr)
            for column, program in enumerate(programs):
                for name, figure in trial(program).items():
                    results[name][column].append(figure)

    print("| Work | lapse-server |" + "".join(f" {Path(p).name} | Ratio |" for p in options.peers))
    print("|---|---|" + "---|---|" * len(options.peers))
    for name, columns in results.items():
        ours, *others = (statistics.median(column) for column in columns)
        cells = (f" {other:.4g} | {f'{ours / other:.2f}' if other else '-'} |" for other in others)
        print(f"| {name} | {ours:.3g} |" + "".join(cells))


if __name__ == "__main__":
    main()
