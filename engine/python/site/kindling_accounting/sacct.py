"""The practice cluster's sacct. It has the common options and fields of Slurm's own."""

from __future__ import annotations

import argparse
import contextlib
import re
import sys
from datetime import datetime, timedelta

from .columns import COLUMNS, Row
from .records import Job, all_jobs, matches, read_steps

USUAL_FIELDS = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode"
SHORT_STATES = {"CA": "CANCELLED", "CD": "COMPLETED", "F": "FAILED", "NF": "NODE_FAIL", "OOM": "OUT_OF_MEMORY"}
SHORT_STATES |= {"PD": "PENDING", "R": "RUNNING", "RQ": "REQUEUED", "S": "SUSPENDED", "TO": "TIMEOUT"}


def parse_time(text: str) -> float:
    now = datetime.now()
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if relative := re.fullmatch(r"now(?:([-+]\d+)(second|minute|hour|day|week)?s?)?", text):
        return (now + timedelta(**{f"{relative[2] or 'second'}s": int(relative[1] or 0)})).timestamp()
    if text in ("today", "midnight"):
        return midnight.timestamp()
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(f"{midnight:%F}T{text}" if text[2:3] == ":" else text).timestamp()
    raise argparse.ArgumentTypeError(f"{text} is not a time. Write 2026-01-31, 14:30 or now-2days.")


def words(text: str) -> list[str]:
    return [word for word in re.split(r"[,\s]+", text) if word]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="sacct", description=__doc__)
    parser.add_argument("-j", "--jobs", type=words, help="ids; by default, the jobs since midnight")
    parser.add_argument(
        "-o", "--format", "--fields", default=USUAL_FIELDS, help="fields, each with an optional %%WIDTH"
    )
    parser.add_argument("-b", "--brief", dest="format", action="store_const", const="JobID,State,ExitCode")
    parser.add_argument("-e", "--helpformat", action="store_true", help="list the fields")
    parser.add_argument("-X", "--allocations", action="store_true", help="leave out the steps")
    parser.add_argument("-D", "--duplicates", action="store_true", help="show each start of a requeued job")
    parser.add_argument("-n", "--noheader", action="store_true")
    parser.add_argument("-p", "--parsable", dest="ending", action="store_const", const="|")
    parser.add_argument("-P", "--parsable2", dest="ending", action="store_const", const="")
    parser.add_argument("-S", "--starttime", type=parse_time)
    parser.add_argument("-E", "--endtime", type=parse_time)
    parser.add_argument(
        "-s", "--state", type=lambda text: [SHORT_STATES.get(word, word) for word in words(text.upper())]
    )
    parser.add_argument("--name", type=words)
    parser.add_argument("-u", "--user", type=words)
    parser.add_argument("-a", "--allusers", action="store_true")
    parser.add_argument("-M", "--clusters", choices=["practice", "all"])
    parser.add_argument("--units", type=str.upper, choices=list("KMGTP"), default="")
    return parser.parse_args()


def is_wanted(job: Job, arguments: argparse.Namespace) -> bool:
    since = arguments.starttime or (0 if arguments.jobs else parse_time("midnight"))
    return (
        (not arguments.jobs or any(matches(job, wanted) for wanted in arguments.jobs))
        and (job.end is None or job.end >= since)
        and (not arguments.endtime or (job.time("SubmitTime") or 0) <= arguments.endtime)
        and (not arguments.state or job.state in arguments.state)
        and (not arguments.name or job["JobName"] in arguments.name)
        and (not arguments.user or job.user in arguments.user)
    )


def choose_column(given: str) -> tuple[str, int]:
    """As in Slurm, the start of a name is enough."""
    start, _, width = given.partition("%")
    name = next((name for name in COLUMNS if name.lower().startswith(start.lower())), None)
    if name is None or not re.fullmatch(r"(-?\d+)?", width):
        sys.exit(f'sacct: error: Invalid field requested: "{given}". The practice cluster has those of `sacct -e`.')
    return name, int(width or 0) or COLUMNS[name][0]


def fit(text: str, width: int) -> str:
    text = text if len(text) <= abs(width) else text[: abs(width) - 1] + "+"
    return text.ljust(-width) if width < 0 else text.rjust(width)


def choose_rows(arguments: argparse.Namespace) -> list[Row]:
    jobs = [job for job in all_jobs() if is_wanted(job, arguments)]
    rows = []
    for job in jobs if arguments.duplicates else {job.id: job for job in jobs}.values():
        job.steps = read_steps(job)
        steps = {wanted.partition(".")[2] for wanted in arguments.jobs or () if matches(job, wanted)} or {""}
        rows += [Row(job, None, arguments.units)] if "" in steps else []
        rows += [
            Row(job, step, arguments.units) for step in job.steps if steps & {"", step.id} and not arguments.allocations
        ]
    return rows


def main() -> None:
    arguments = parse_arguments()
    if arguments.helpformat:
        print(*COLUMNS, sep="\n")
        return
    columns = [choose_column(given) for given in words(arguments.format)]
    table = [[str(COLUMNS[name][1](row)) for name, _ in columns] for row in choose_rows(arguments)]
    header = [[name for name, _ in columns]]
    if arguments.ending is None:
        header.append(["-" * abs(width) for _, width in columns])
    for cells in table if arguments.noheader else header + table:
        if arguments.ending is None:
            print(*(fit(cell, width) for cell, (_, width) in zip(cells, columns, strict=True)), "")
        else:
            print("|".join(cells) + arguments.ending)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
        main()
