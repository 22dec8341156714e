import torch
from gpt import make_gpt, next_token_loss
from lora_solved import add_lora
from sizes import SEVEN_B
from torch.utils.checkpoint import checkpoint

model = make_gpt(SEVEN_B, dtype=torch.bfloat16)
add_lora(model, rank=8)

weights = [w for w in model.parameters() if w.requires_grad]
print(f"Training {sum(w.numel() for w in weights):,} parameters")
optimizer = torch.optim.AdamW(weights, lr=1e-4)

for _ in range(2):
    shape = (4, SEVEN_B.length)
    tokens = torch.randint(SEVEN_B.vocabulary, shape, device="cuda")
    with torch.autocast("cuda", dtype=torch.bfloat16):
        x = model.embed(tokens)
        for block in model.blocks:
            x = checkpoint(block, x, use_reentrant=False)
        loss = next_token_loss(model.predict(x), tokens)
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
