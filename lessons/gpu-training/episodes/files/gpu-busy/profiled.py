import job
import torch
from torch.nn.functional import cross_entropy
from torch.profiler import ProfilerActivity, profile, schedule
from torch.utils.data import DataLoader


def main() -> None:
    loader = DataLoader(
        job.Pictures(),
        collate_fn=job.decode,
        batch_size=256,
        shuffle=True,
        num_workers=7,
    )
    model = job.make_model().to("cuda")
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)

    # Skip the first 10 steps, which are slow, and record 10.
    with profile(
        activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA],
        schedule=schedule(wait=8, warmup=2, active=10, repeat=1),
    ) as profiler:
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
            profiler.step()

    rows = profiler.key_averages()
    table = rows.table(
        sort_by="self_cuda_time_total",
        row_limit=12,
        max_name_column_width=40,
    )
    print(table)

    # That table is wide, so repeat its main columns.
    # This needs PyTorch 2.4 or later.
    operators = [row for row in rows if "aten::" in row.key]
    operators.sort(key=lambda row: -row.self_device_time_total)
    print(f"{'Name':27}  Self CPU  Self CUDA  # of Calls")
    for row in operators[:5]:
        cpu = f"{row.self_cpu_time_total / 1000:.1f} ms"
        gpu = f"{row.self_device_time_total / 1000:.1f} ms"
        print(f"{row.key:27}{cpu:>10}{gpu:>11}{row.count:12}")


if __name__ == "__main__":
    main()
