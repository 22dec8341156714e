import task
import torch

optimizer = torch.optim.SGD(task.model.parameters(), lr=0.01)
history = []

for step in range(1, 101):
    task.model.train()
    optimizer.zero_grad()
    loss = task.loss_of_a_batch()
    loss.backward()
    optimizer.step()
    print(f"step {step} loss {loss.item():.4f}")

    task.model.eval()
    with torch.no_grad():
        validation_loss = task.loss_of_a_batch()
    history.append(validation_loss.item())

task.report(history)
