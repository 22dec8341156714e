import job
import torch
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader


def main() -> None:
    loader = DataLoader(
        job.Pictures(),
        collate_fn=job.decode,
        batch_size=32,
        shuffle=True,
        num_workers=7,
    )
    model = job.make_model().to("cuda")
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)

    losses = []
    for inputs, targets in loader:
        inputs = inputs.to("cuda")
        targets = targets.to("cuda")
        loss = cross_entropy(model(inputs), targets)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
        job.update_progress()
    job.report(losses)


if __name__ == "__main__":
    main()
