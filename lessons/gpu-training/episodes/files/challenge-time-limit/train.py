import rehearsal
import torch
from torch import nn
from torch.nn import functional as F
from torch.optim.lr_scheduler import StepLR

STEPS = 300
CHECKPOINT = rehearsal.FOLDER / "latest.pt"

torch.manual_seed(0)
model = nn.Sequential(
    nn.Linear(4, 64),
    nn.Tanh(),
    nn.Linear(64, 1),
).cuda()
optimizer = torch.optim.Adam(model.parameters(), lr=0.03)
scheduler = StepLR(optimizer, step_size=75, gamma=0.7)


def train_one_step(step: int) -> None:
    inputs = (4 * torch.rand(64, 4) - 2).cuda()  # drawn on the CPU
    targets = (2 * inputs).sin().sum(1, keepdim=True)
    optimizer.zero_grad()
    loss = F.mse_loss(model(inputs), targets)
    loss.backward()
    optimizer.step()
    scheduler.step()
    print(f"step {step} loss {loss.item():.5f}")
    rehearsal.tick()


for step in range(1, STEPS + 1):
    train_one_step(step)
