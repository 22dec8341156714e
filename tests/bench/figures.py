"""figures.py BUILD [NAME...]: the figures of docs/figures.md."""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import compare, timed

HERE = Path(__file__).parent
BUILD = Path(sys.argv[1]).resolve()
SCRATCH = tempfile.TemporaryDirectory()
WORK = Path(SCRATCH.name)
os.environ["KINDLING_HOME"] = str(WORK / "home")
os.environ["KINDLING_BUILD"] = str(BUILD)
(WORK / "e.yaml").write_text("model: mlp\n")

SIZES = {
    "mlp": "model=mlp batch_size=64 steps=1500",
    "cnn": "model=cnn batch_size=64 steps=60",
    "wide-mlp": "model=wide-mlp batch_size=128 steps=8",
    "resnet18": "model=resnet18 batch_size=8 steps=8",
    "resnet50": "model=resnet50 batch_size=4 steps=6",
    "resnet152": "model=resnet152 batch_size=2 steps=6",
    "gpt": "model=gpt batch_size=2 steps=8 model_options.depth=4 model_options.sequence_length=128 "
    "model_options.vocabulary=8192",
}


def command(name, overrides, *arguments):
    settings = [word for override in overrides.split() for word in ("--set", override)]
    return [BUILD / "bin/kindling", name, WORK / "e.yaml", "--json", *settings, *arguments]


def output_of(words, **options):
    return subprocess.run(words, capture_output=True, text=True, **options).stdout


def run(overrides, target, *arguments):
    return json.loads(output_of(command("run", overrides, "--on", target, *arguments)))


def export(overrides):
    folder = tempfile.mkdtemp(dir=WORK)
    subprocess.run(command("export", overrides, "-o", folder), capture_output=True, check=True)
    return Path(folder, "train.py")


def step_seconds(overrides, target):
    return run(overrides, target)["step_seconds"]["measured"]


def script_step_seconds(script):
    """Plain Python, with no probe: the time between the lines that it prints."""
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as process:
        moments = [time.perf_counter() for line in process.stdout if line.startswith("step ")]
    return statistics.median(later - earlier for earlier, later in itertools.pairwise(moments[2:]))


def start():
    def worker():
        began = time.time()
        events = Path(run("steps=1", "cpu")["directory"], "events.jsonl").read_text().splitlines()
        return next(event["time"] for event in map(json.loads, events) if event["type"] == "step") - began

    def script(path=export("steps=1")):  # noqa: B008
        began = time.time()
        with subprocess.Popen([sys.executable, path], stdout=subprocess.PIPE, text=True) as process:
            return next(time.time() for line in process.stdout if line.startswith("step ")) - began

    compare("Start to first step, mlp / train.py", worker, script, 0.15, rounds=7)


def steps():
    for model, overrides in SIZES.items():
        script = export(overrides)
        compare(
            f"Step on the CPU, {model} / train.py",
            lambda overrides=overrides: step_seconds(overrides, "cpu"),
            lambda script=script: script_step_seconds(script),
            0.7 if model == "mlp" else 1.05,
            rounds=9 if model == "mlp" else 3,
        )


def virtual():
    cnn = SIZES["cnn"]
    compare(
        "cnn, virtual GPU / CPU", lambda: step_seconds(cnn, "virtual:l40s"), lambda: step_seconds(cnn, "cpu"), 1.1, 5
    )


def precision():
    for model in ("mlp", "cnn", "wide-mlp", "resnet18", "gpt"):
        for name in ("bf16", "fp16"):
            compare(
                f"{model} on the virtual GPU, {name} / fp32",
                lambda model=model, name=name: step_seconds(f"{SIZES[model]} precision={name}", "virtual:l40s"),
                lambda model=model: step_seconds(SIZES[model], "virtual:l40s"),
                1.5,
            )


def dry():
    most_kib = []

    def whole_process(words):
        began = time.perf_counter()
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, words
        most_kib.append(usage.ru_maxrss)
        return time.perf_counter() - began

    compare(
        "Dry ResNet-152 at batch 256 / MemTracker",
        lambda: whole_process(command("run", "model=resnet152 steps=2", "--on", "virtual:a100", "--dry")),
        lambda: whole_process([sys.executable, HERE / "mem_tracker.py"]),
        0.05,
    )
    print(f"  in {max(most_kib[::2]) * 1024 / 1e6:.0f} MB of RAM (target: under 400)")


def chart():
    def redraw(events):
        environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
        result = json.loads(output_of([BUILD / "tests/bench_chart", str(events)], env=environment))
        assert result["every_peak_kept"]
        return result["seconds"]

    compare("Redraw, 1,000,000 events / 1,000, every peak kept", lambda: redraw(1_000_000), lambda: redraw(1000), 2)


def in_window(*arguments, home):
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "KINDLING_HOME": str(home)}
    return json.loads(output_of([BUILD / "tests/bench_window", *map(str, arguments)], env=environment))


def idle():
    original = Path(run("steps=20", "virtual:t4")["directory"])
    for count in (20, 2000):
        for number in range(count):
            shutil.copytree(original, WORK / f"{count}-runs/runs/{original.name}-{number}")
    compare(
        "The Runs page's CPU while idle, 2,000 runs / 20",
        *(lambda count=count: in_window("idle", count, home=WORK / f"{count}-runs")["seconds"] for count in (2000, 20)),
        2,
    )


def terminal():
    results = {50: [], 5: []}

    def show(megabytes):
        results[megabytes].append(in_window("terminal", megabytes, home=WORK / "home"))
        return results[megabytes][-1]["seconds"]

    compare("Showing 50 MB in the terminal / 5 MB", lambda: show(50), lambda: show(5), 12)
    for megabytes, rounds in results.items():
        memory, pause = (max(result[key] for result in rounds) for key in ("peak_kib", "longest_pause"))
        print(f"  {megabytes} MB: in {memory * 1024 / 1e6:.0f} MB of RAM, and the window paused for {pause:.2f} s")


def estimate():
    import several_gpus
    import throughput

    throughput.report(several_gpus.simulate(throughput.CASES))


def kindling(*arguments):
    return json.loads(output_of([BUILD / "bin/kindling", arguments[0], "--json", *arguments[1:]]))


def seconds_of(words):
    return timed(lambda: subprocess.run(words, capture_output=True, check=False))


def preflight():
    script = BUILD / "share/kindling/resources/starters/train.py"
    one_step = "import torch; w = torch.ones(1, requires_grad=True); o = torch.optim.Adam([w]); w.backward(); o.step()"
    assert kindling("preflight", script)["verdict"] == "pass"
    compare(
        "Preflight of a small script / import and one step",
        lambda: seconds_of([BUILD / "bin/kindling", "preflight", script]),
        lambda: seconds_of([sys.executable, "-c", one_step]),
        1.5,
        rounds=7,
    )


def diagnose():
    lines = "".join(
        f"\x1b[32mINFO\x1b[0m step {step} loss 0.25\r {step % 100}%|###| [00:01]\n" for step in range(20_000)
    )
    for name, megabytes in (("small", 100), ("large", 1000)):
        with (WORK / name).open("w") as log:
            log.writelines(lines for _ in range(megabytes * 10**6 // len(lines)))
            log.write("RuntimeError: CUDA error: out of memory\n")
    process = subprocess.Popen([BUILD / "bin/kindling", "diagnose", WORK / "large"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 1
    compare(
        "Diagnosing 1 GB / 100 MB",
        *(
            lambda name=name: seconds_of([BUILD / "bin/kindling", "diagnose", WORK / name])
            for name in ("large", "small")
        ),
        12,
    )
    print(f"  in {usage.ru_maxrss * 1024 / 1e6:.0f} MB of RAM")


def coverage():
    kindling("packages", "add", "expecttest", "hypothesis")
    for mode in ([], ["--dry"]):
        kindling("run", HERE.parent / "sweep/sweep.py", "--on", "virtual:l40s", *mode, "--", WORK / "sweep.json")
        for kind, names in json.loads((WORK / "sweep.json").read_text()).items():
            print(f"{kind} {' '.join(mode)}: {len(names.pop('same'))} same")
            for verdict, listed in names.items():
                print(f"  {len(listed)} {verdict}: {', '.join(listed)}")


def frameworks():
    added = kindling("packages", "add", "transformers", "accelerate", "timm", "lightning")["packages"]
    print(*(f"{p['name']} {p['version']}" for p in added if p["name"] in ("transformers", "timm", "lightning")))
    script = HERE.parent / "sweep/frameworks.py"
    for name in ("transformers", "trainer", "timm", "lightning"):
        ran = kindling("run", script, "--on", "virtual:l40s", "--", name)
        report = kindling("preflight", script, "--", name)
        verdict = f"{report['verdict']}, counting {report['total_steps']} steps"
        print(f"{name}: {ran['status']}, {ran['steps']} steps, to a loss of {ran['final_loss']}; preflight: {verdict}")


def main(names):
    import clock
    import clusters  # it reads KINDLING_BUILD
    import large_models
    import seeded_faults
    import several_gpus
    import workshops

    usual = [start, steps, virtual, precision, dry, chart, preflight, diagnose, clock.clock, several_gpus.ranks]
    usual += [clusters.submit, clusters.collect, clusters.queries, workshops.room, workshops.board, idle, terminal]
    only_by_name = [
        coverage,
        estimate,
        frameworks,
        large_models.lora,
        large_models.nanogpt,
        several_gpus.scaling,
        several_gpus.rank_memory,
        clusters.sweep,
        seeded_faults.faults,
        clusters.recipes,
    ]  # they download, or are slow
    figures = {figure.__name__: figure for figure in usual + only_by_name}
    if unknown := set(names) - set(figures):
        sys.exit(f"There is no figure {unknown.pop()!r}. Allowed: {', '.join(figures)}.")
    for figure in [figures[name] for name in names] or usual:
        figure()


if __name__ == "__main__":
    main(sys.argv[2:])
