"""Adding a cluster, testing it, and its environment. `./dev bench recipes` runs the recipes that download."""

import http.server
import sys
import threading
from pathlib import Path

import pytest
from laptop import BUILD


def test_a_bare_host_is_discovered_and_ends_in_a_job_on_a_gpu(laptop, university):
    login = university.profile()["login"]
    address = f"{login['user']}@127.0.0.1:{login['port']}"
    options = ("--identity", university.key, "--fingerprint", login["fingerprints"][0], "--partition", "wrong")
    profile = Path(laptop("cluster", "add", "Mine", "--host", address, *options)["file"])
    report = laptop("cluster", "test", "mine")
    assert report["passed"], report
    assert "multiplied two matrices" in report["checks"][-1]["detail"]
    for fact in ("partition: gpu", "l40s", "module load pytorch/2.13", "1-00:00:00"):
        assert fact in profile.read_text()

    assert laptop("cluster", "add", "copy", "--site", profile)["exit"] == 0  # it can be handed out
    assert [cluster["name"] for cluster in laptop("cluster", "list")["clusters"]] == ["practice", "copy", "mine"]
    assert laptop("cluster", "remove", "mine")["exit"] == 0
    assert laptop("cluster", "test", "mine")["exit"] == 2


@pytest.mark.parametrize(
    ("check", "fix", "profile", "commands"),
    [
        ("login", "VPN", {"login": {"port": 1}}, {}),
        ("slurm", "jump host", {}, {"sinfo": "exit 127"}),
        ("account", "under `account`", {"account": "other"}, {"sacctmgr": "echo physics"}),
        ("storage", "under `storage`", {"storage": "/dev/null/x"}, {}),
        ("pytorch", "cluster setup", {"setup": ["module load nothing"], "recipe": "venv"}, {}),
    ],
)
def test_each_failure_says_what_to_do(laptop, university, check, fix, profile, commands):
    laptop.add("uni", university.profile(**profile))
    for name, script in commands.items():
        university.replace_command(name, script)
    report = laptop("cluster", "test", "uni")
    failed = next(each for each in report["checks"] if each["state"] != "passed")
    assert (failed["id"], failed["state"], report["exit"]) == (check, "failed", 1)
    assert fix in failed["fix"]


def test_the_module_recipe_puts_caches_and_data_on_storage_that_lasts(laptop, university):
    laptop.add("uni", university.profile(setup=[]))
    assert "nothing" in laptop("cluster", "setup", "uni", "--module", "nothing")["error"]["message"]
    laptop("data", "fetch", "fashion-mnist", "--from", BUILD / "tests/fashion-mnist")
    done = laptop(
        "cluster", "setup", "uni", "--module", "pytorch", "--storage", "~/big disk", "--data", "fashion-mnist"
    )
    assert done["pytorch"]["version"].startswith("2.13"), done
    script = "import os; print(os.environ['TORCH_HOME'], len(os.listdir(os.environ['DATA_DIR'] + '/fashion-mnist')))"
    run = laptop("run", laptop.write("project/look.py", script), "--on", "cluster:uni", "--no-preflight")
    assert "/big disk/cache/torch 4\n" in run["log"]


def test_an_environment_that_exists_is_used_as_it_is(laptop, university):
    laptop.add("uni", university.profile(setup=[]))
    assert laptop("cluster", "setup", "uni", "--existing", "/nowhere")["exit"] == 1
    done = laptop("cluster", "setup", "uni", "--existing", sys.prefix)
    assert done["pytorch"]["version"].startswith("2.13"), done
    assert sys.prefix in done["setup"][0]


class Mirror(http.server.SimpleHTTPRequestHandler):
    """A proxy that has Fashion-MNIST's files, whichever host they are asked of."""

    def translate_path(self, path):
        return str(BUILD / "tests/fashion-mnist" / path.rsplit("/", 1)[-1])


def test_downloads_go_to_the_storage_and_a_bad_one_is_reported(laptop, university):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        proxy = f"http://127.0.0.1:{mirror.server_port}"
        setup = ["module load pytorch", f"export http_proxy={proxy} https_proxy={proxy} no_proxy="]
        laptop.add("uni", university.profile(setup=setup))
        data = laptop("cluster", "setup", "uni", "--data", "FashionMNIST")
        weights = laptop("cluster", "setup", "uni", "--weights", "squeezenet1_1")
        mirror.shutdown()
    # Debian packed the files anew, so torchvision refuses their checksums. The mirror has no weights.
    assert (university.home / "kindling/data/FashionMNIST/raw/train-images-idx3-ubyte.gz").stat().st_size > 20_000_000
    assert "kindling/cache/torch/hub/checkpoints/squeezenet1_1" in weights["log"]
    assert all("Setting up failed" in each["error"]["message"] for each in (data, weights))
