"""Trains a small model of one framework, built from a config, and prints its loss. `./dev bench frameworks` runs it."""

import sys
import tempfile

import torch


def train(model, loss_of):
    optimizer = torch.optim.AdamW(model.cuda().parameters(), lr=3e-3)
    for step in range(12):
        with torch.autocast("cuda", dtype=torch.bfloat16):
            loss = loss_of(model)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        print(f"step {step} loss {loss.item():.4f}")


def transformers():
    import transformers as hf

    tokens = torch.randint(100, (4, 16), device="cuda")
    sizes = {"vocab_size": 100, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
    llama = hf.LlamaForCausalLM(hf.LlamaConfig(**sizes, num_key_value_heads=2, intermediate_size=64))
    llama.gradient_checkpointing_enable()
    for model in (hf.BertForMaskedLM(hf.BertConfig(**sizes, intermediate_size=64)), llama):
        train(model, lambda model: model(tokens, attention_mask=torch.ones_like(tokens), labels=tokens).loss)
    assert llama.eval().generate(tokens, max_new_tokens=3, min_new_tokens=3).shape == (4, 19)


def trainer():
    import transformers as hf

    model = hf.GPT2LMHeadModel(hf.GPT2Config(vocab_size=100, n_embd=32, n_layer=2, n_head=4))
    data = [{"input_ids": row, "labels": row} for row in torch.randint(100, (32, 16))]
    options = hf.TrainingArguments(tempfile.mkdtemp(), fp16=True, logging_steps=1, learning_rate=3e-3, report_to=[])
    hf.Trainer(model, options, train_dataset=data).train()


def timm():
    import timm

    images, labels = torch.randn(4, 3, 64, 64, device="cuda"), torch.arange(4, device="cuda")
    for name, options in (("efficientnet_b0", {}), ("convnext_atto", {}), ("vit_tiny_patch16_224", {"img_size": 64})):
        model = timm.create_model(name, num_classes=4, **options)
        train(model, lambda model: torch.nn.functional.cross_entropy(model(images), labels))


def lightning():
    import lightning

    class Model(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.layer = torch.nn.Linear(8, 1)

        def training_step(self, batch, _index):
            loss = self.layer(batch).square().mean()
            self.log("loss", loss, prog_bar=True)
            print(f"loss {loss.item():.4f}")
            return loss

        def configure_optimizers(self):
            return torch.optim.Adam(self.parameters(), lr=0.05)

    loader = torch.utils.data.DataLoader(torch.randn(64, 8), batch_size=8)
    options = {"accelerator": "gpu", "precision": "16-mixed", "max_epochs": 2, "default_root_dir": tempfile.mkdtemp()}
    lightning.Trainer(**options).fit(Model(), loader)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
