#include "training/models.h"

namespace kindling::training {
namespace {

LayerPointer relu()
{
    return std::make_shared<Operation>("ReLU", [](const at::Tensor &x) { return at::relu(x); });
}

LayerPointer flatten()
{
    return std::make_shared<Operation>("Flatten", [](const at::Tensor &x) { return x.flatten(1); });
}

LayerPointer linear(std::int64_t inputs, std::int64_t outputs)
{
    return std::make_shared<Linear>(inputs, outputs);
}

LayerPointer block(std::vector<LayerPointer> layers)
{
    return std::make_shared<Sequential>(std::move(layers));
}

std::vector<LayerPointer> mlpBlocks(const Experiment &experiment)
{
    const ModelOptions &size = experiment.options;
    const std::int64_t pixels = experiment.channels() * size.imageSize * size.imageSize;
    std::vector blocks{block({flatten(), linear(pixels, size.width), relu()})};
    for (std::int64_t hidden = 1; hidden < size.depth; ++hidden)
        blocks.push_back(block({linear(size.width, size.width), relu()}));
    blocks.push_back(linear(size.width, size.classes));
    return blocks;
}

std::vector<LayerPointer> cnnBlocks(const Experiment &experiment)
{
    const auto convolve = [](std::int64_t inputs, std::int64_t outputs) {
        return block(
            {std::make_shared<Conv2d>(Conv2d::Shape{.inputs = inputs, .outputs = outputs, .bias = true}), relu(),
             std::make_shared<Operation>("MaxPool2d", [](const at::Tensor &x) { return at::max_pool2d(x, 2); })});
    };
    const ModelOptions &size = experiment.options;
    const std::int64_t side = size.imageSize / 4;
    return {convolve(experiment.channels(), size.width), convolve(size.width, 2 * size.width),
            block({flatten(), linear(2 * size.width * side * side, size.classes)})};
}

std::vector<LayerPointer> wideMlpBlocks(const ModelOptions &size)
{
    std::vector<LayerPointer> blocks;
    for (std::int64_t hidden = 1; hidden < size.depth; ++hidden)
        blocks.push_back(block({linear(size.width, size.width), relu()}));
    blocks.push_back(linear(size.width, size.width));
    return blocks;
}

} // namespace

LayerPointer makeModel(const Experiment &experiment)
{
    const auto stack = [&](std::vector<LayerPointer> blocks) {
        return std::make_shared<Sequential>(std::move(blocks), experiment.activationCheckpointing);
    };
    switch (experiment.model) {
    case ModelKind::Mlp: return stack(mlpBlocks(experiment));
    case ModelKind::Cnn: return stack(cnnBlocks(experiment));
    case ModelKind::WideMlp: return stack(wideMlpBlocks(experiment.options));
    case ModelKind::Gpt: return makeGpt(experiment);
    default: return makeResNet(experiment);
    }
}

at::Tensor lossOf(ModelKind model, const at::Tensor &outputs, const at::Tensor &targets)
{
    switch (model) {
    case ModelKind::WideMlp: return at::mse_loss(outputs, targets);
    case ModelKind::Gpt: return at::cross_entropy_loss(outputs.flatten(0, 1), targets.flatten());
    default: return at::cross_entropy_loss(outputs, targets);
    }
}

} // namespace kindling::training
