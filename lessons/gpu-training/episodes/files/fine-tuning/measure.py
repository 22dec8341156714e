import torch
from gpt import Size, make_gpt, next_token_loss

size = Size(blocks=8, width=1536, vocabulary=8192, length=64)
model = make_gpt(size)
count = sum(weight.numel() for weight in model.parameters())
print(f"{count / 1e6:.0f} million parameters")


def report(moment: str) -> None:
    each = torch.cuda.memory_allocated() / count
    print(f"After {moment}: {each:.1f} bytes for each parameter")


optimizer = torch.optim.AdamW(model.parameters(), fused=True)
tokens = torch.randint(size.vocabulary, (1, 64), device="cuda")
report("loading")
next_token_loss(model(tokens), tokens).backward()
report("backward")
optimizer.step()
report("the step")
