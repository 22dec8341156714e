"""Teaches a GPT to count up, then fine-tunes it to count down."""

import argparse

import torch
from gpt import Size, make_gpt, next_token_loss
from lora import add_lora
from torch import Tensor

parser = argparse.ArgumentParser()
parser.add_argument("--width", type=int, default=128)
parser.add_argument("--steps", type=int, default=60)
args = parser.parse_args()

torch.manual_seed(0)
size = Size(blocks=2, width=args.width, vocabulary=10, length=8)
model = make_gpt(size)


def counting(direction: int) -> Tensor:
    """Ten sequences of digits, such as 7 8 9 0 1 2 3 4."""
    steps = direction * torch.arange(size.length)
    return ((torch.arange(10)[:, None] + steps) % 10).to("cuda")


def train(tokens: Tensor, steps: int, rate: float) -> None:
    weights = [w for w in model.parameters() if w.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=rate)
    for step in range(1, steps + 1):
        loss = next_token_loss(model(tokens), tokens)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        if step == 1 or step % 5 == 0:
            print(f"step {step}: loss {loss.item():.3f}")


@torch.no_grad()
def scores(tokens: Tensor) -> Tensor:
    result = model.eval()(tokens)
    model.train()
    return result


print("Pretraining: counting up")
train(counting(+1), 15, rate=0.1 / args.width)

down = counting(-1)
pretrained = [(w, w.detach().clone()) for w in model.parameters()]
without_lora = scores(down)
add_lora(model, rank=4)
at_start = scores(down)

print("Fine-tuning: counting down")
train(down, args.steps, rate=1 / args.width)
at_end = scores(down)

count = sum(w.numel() for w, _ in pretrained)
trained = sum(w.numel() for w in model.parameters() if w.requires_grad)
print(f"Trained {trained:,} parameters: {trained / count:.1%}")
print("After 7 6 5 comes", at_end[7, 2].argmax().item())
