# The playground's presets. `settings` are an experiment's: see docs/experiments.md.
format: 1
presets:
  - title: A small network that learns shapes
    on: virtual:toy
    settings: {model: cnn, data: shapes, batch_size: 128, steps: 100}
  - title: A batch that does not fit
    on: virtual:t4
    dry: true
    settings: {model: resnet50, batch_size: 256}
  - title: ResNet-50 in mixed precision
    on: virtual:a100
    dry: true
    settings: {model: resnet50, batch_size: 256, precision: bf16, channels_last: true}
  - title: A language model
    on: virtual:h100
    dry: true
    settings: {model: gpt, batch_size: 16, precision: bf16, optimizer: adamw}
  - title: A GPU that waits for its data
    on: virtual:l40s
    dry: true
    settings: {model: resnet18, batch_size: 256, sample_cost_ms: 2}
