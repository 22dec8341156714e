import torch
from task import make_data, make_model, mean_loss
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader

BATCH = 64  # samples in one optimizer step

data = make_data()
loader = DataLoader(data, batch_size=BATCH)

model = make_model().to("cuda")
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)

for inputs, targets in loader:
    inputs, targets = inputs.to("cuda"), targets.to("cuda")
    loss = cross_entropy(model(inputs), targets)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

print(f"Loss on all the data: {mean_loss(model, data):.4f}")
torch.save(model.state_dict(), "model.pt")
