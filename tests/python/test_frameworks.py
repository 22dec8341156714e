"""Preflight with Transformers, PEFT, Lightning and Hydra. The Hub is a server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import BUILD

LLAMA_3B = {
    "model_type": "llama",
    "hidden_size": 3072,
    "intermediate_size": 8192,
    "num_hidden_layers": 28,
    "num_attention_heads": 24,
    "num_key_value_heads": 8,
    "vocab_size": 128256,
    "tie_word_embeddings": True,
    "torch_dtype": "bfloat16",
}
TINY_BERT = {"model_type": "bert", "hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}

LORA = """\
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM
model = AutoModelForCausalLM.from_pretrained("llama")
model = get_peft_model(model, LoraConfig(r=32, target_modules=["q_proj", "v_proj"]))
assert model.get_nb_trainable_parameters() == (9175040, 3221924864)
optimizer = torch.optim.AdamW(model.cuda().parameters())
for step in range(1000):
    tokens = torch.ones(4, 64, dtype=torch.long).cuda()
    model(tokens, labels=tokens).loss.backward(); optimizer.step(); optimizer.zero_grad()
assert int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]) < 2e6
model.save_pretrained("adapter")
"""
TRAINER = """\
from transformers import AutoModelForSequenceClassification, Trainer, TrainingArguments
model = AutoModelForSequenceClassification.from_pretrained("lab/tiny", num_labels=3)
data = [{"input_ids": [1] * 512, "label": 2}] * 40_000
arguments = TrainingArguments("out", per_device_train_batch_size=64, eval_strategy="epoch")
Trainer(model, arguments, train_dataset=data, eval_dataset=data).train()
"""
LIGHTNING = """\
import lightning, torch
class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(8, 2)
    def training_step(self, batch):
        return self.layer(batch).sum()
    def on_validation_end(self):
        if self.global_step: self.layer.weight.detach().numpy()
    def validation_step(self, batch):
        self.layer(batch)
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)
loader = torch.utils.data.DataLoader(torch.ones(100_000, 8))
lightning.Trainer(max_epochs=10).fit(Model(), loader, loader)
"""


@pytest.fixture(autouse=True)
def packages(kindling, monkeypatch):
    (kindling.folder / "home").mkdir()
    (kindling.folder / "home/python").symlink_to(BUILD / "tests/python-packages/python")
    monkeypatch.setenv("HF_HOME", str(kindling.folder / "hub"))


@pytest.fixture
def requests(monkeypatch):
    """Serves lab/tiny, and gives the paths that were asked for."""
    paths, commit, config = [], "a" * 40, json.dumps(TINY_BERT).encode()
    names = ["config.json", "model.safetensors"]

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            listing = [{"type": "file", "path": name, "size": len(config), "oid": "b" * 40} for name in names]
            facts = {"id": "lab/tiny", "sha": commit, "siblings": [{"rfilename": name} for name in names]}
            body = config if "config" in self.path else json.dumps(listing if "/tree/" in self.path else facts).encode()
            self.send_response(200)
            for name, value in {"Content-Length": len(body), "ETag": "b" * 40, "X-Repo-Commit": commit}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        def do_HEAD(self):
            self.do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever).start()
        yield paths
        server.shutdown()


def check(kindling, source, *arguments):
    return kindling("preflight", kindling.write("train.py", source), "--seconds", "400", *arguments)


def test_a_large_model_is_sized_from_its_configuration(kindling):
    kindling.write("llama/config.json", json.dumps(LLAMA_3B))
    report = check(kindling, LORA)
    assert (report["verdict"], report["reached_end"], report["total_steps"]) == ("pass", True, 1000), report
    assert 2 * 3.22e9 < report["peak_allocated_bytes"] < 8e9


def test_a_configuration_is_fetched_only_if_asked_and_advice_names_the_trainers_setting(kindling, requests):
    report = check(kindling, TRAINER)
    assert (report["verdict"], report["wanted_models"], requests) == ("inconclusive", ["lab/tiny"], []), report
    report = check(kindling, TRAINER, "--fetch-config", "--card", "toy")
    assert report["cause"] == "cuda-oom" and "per_device_train_batch_size" in report["fix"], report
    assert report["total_steps"] == 3 * 625
    assert not any("safetensors" in path for path in requests)


def test_lightning_is_stopped_early_and_still_validates(kindling):
    report = check(kindling, LIGHTNING)
    assert (report["verdict"], report["cause"], report["line"]) == ("fail", "device-mismatch", 9), report


def test_hydra_gets_its_overrides(kindling):
    kindling.write("conf/config.yaml", "size: 1")
    source = """\
        import hydra, torch
        hydra.main("conf", "config", None)(lambda settings: torch.ones(settings.size, device="cuda"))()
    """
    assert check(kindling, source, "--", "size=1000000")["peak_allocated_bytes"] == pytest.approx(4e6, rel=0.01)
    assert check(kindling, source, "--", "sise=2")["cause"] == "bad-arguments"
    assert not (kindling.folder / "outputs").exists()


def test_tensorboards_scalars_are_read(kindling):
    source = """\
        import torch
        from torch.utils.tensorboard import SummaryWriter
        with SummaryWriter() as writer:
            writer.add_image("picture", torch.rand(3, 900, 900))
            for step in range(1, 5):
                writer.add_scalar("Loss/train", 1 / step, step)
                writer.add_scalar("as a tensor", step / 3, step, new_style=True, double_precision=True)
                writer.add_scalars("accuracy", {"train": step / 4, "test": step / 8}, step)
                writer.add_histogram("weights", torch.rand(10), step)
                writer.add_text("remark", "text", step)
    """
    metrics = kindling("run", kindling.write("project/train.py", source), "--on", "cpu")["metrics"]
    assert (metrics.pop("Loss/train"), metrics.pop("as a tensor")) == (0.25, 4 / 3)
    assert {name.rpartition("_")[2]: value for name, value in metrics.items()} == {"train)": 1, "test)": 0.5}
