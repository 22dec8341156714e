import torch
from torch import nn
from torch.nn import functional as F

torch.manual_seed(0)
inputs = torch.randn(256, 16).cuda()
targets = inputs.sum(1, keepdim=True) / 16


def build() -> tuple[nn.Module, torch.optim.Adam]:
    model = nn.Sequential(
        nn.Linear(16, 256),
        nn.Tanh(),
        nn.Linear(256, 1),
    ).cuda()
    return model, torch.optim.Adam(model.parameters(), lr=0.01)


def train(step: int) -> float:
    optimizer.zero_grad()
    loss = F.mse_loss(model(inputs), targets)
    loss.backward()
    optimizer.step()
    print(f"step {step} loss {loss.item():.6f}")
    return loss.item()


# The first job
model, optimizer = build()
before = [train(step) for step in range(1, 61)]
state = {
    "model": model.state_dict(),
    "optimizer": optimizer.state_dict(),
}
torch.save(state, "bump.pt")

# The second job, which has only the file
model, optimizer = build()
state = torch.load("bump.pt", map_location="cpu")
model.load_state_dict(state["model"])
optimizer.load_state_dict(state["optimizer"])
after = [train(step) for step in range(61, 101)]

print(f"It rose to {max(after) / before[-1]:.1f} times its height")
