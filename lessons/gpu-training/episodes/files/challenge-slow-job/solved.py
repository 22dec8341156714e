import time

import job
import torch
from torch import nn
from torch.utils.data import DataLoader


def main() -> None:
    torch.manual_seed(0)
    loader = DataLoader(
        job.TrainingSet(),
        batch_size=64,
        shuffle=True,
        num_workers=4,
    )
    model = nn.Sequential(
        nn.Flatten(),
        nn.Linear(144, 128),
        nn.ReLU(),
        nn.Linear(128, 10),
    ).to("cuda")
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    criterion = nn.CrossEntropyLoss()
    validation = job.read_validation_set()

    step = 0
    for epoch in range(1, 4):
        start = time.perf_counter()
        for inputs, targets in loader:
            inputs = inputs.to("cuda")
            targets = targets.to("cuda")
            inputs = job.augment(inputs)
            loss = criterion(model(inputs), targets)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            step += 1
            if step % 16 == 0:
                job.log(step, loss.item())
        job.save_checkpoint(model)
        accuracy = job.accuracy(model, validation)
        seconds = time.perf_counter() - start
        print(f"epoch {epoch}: {seconds:.2f} s")
        print(f"validation accuracy {accuracy:.3f}")


if __name__ == "__main__":
    main()
